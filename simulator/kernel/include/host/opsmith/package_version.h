// acl/acl_rt.h, as far as tiling functions use it. No package is installed, so they choose no tensor API.
#pragma once
#include <stdint.h>

using aclError = int;
constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_INVALID_FILE = 100003;

inline aclError aclsysGetVersionNum(char*, int32_t*) { return ACL_ERROR_INVALID_FILE; }
