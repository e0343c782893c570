// A stand-in for the host headers that CANN itself installs, written from their public reference.
// It is precompiled, and comes before every host file. All under include/host is C++11, as CANN's headers are.
#pragma once
// Projects lean on what CANN's headers happen to include.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "opsmith/contexts.h"
#include "opsmith/logging.h"
#include "opsmith/platform.h"
#include "opsmith/registration.h"
#include "opsmith/secure_c.h"
#include "opsmith/tiling_data.h"

// No macros, since some projects use these without <climits> and others declare their own.
#ifndef INT_MAX
namespace opsmith::c_limits {
constexpr int CHAR_BIT = 8, SHRT_MAX = INT16_MAX, USHRT_MAX = UINT16_MAX, INT_MIN = INT32_MIN, INT_MAX = INT32_MAX;
constexpr unsigned UINT_MAX = UINT32_MAX;
constexpr long LONG_MIN = INT64_MIN, LONG_MAX = INT64_MAX;
constexpr long long LLONG_MIN = INT64_MIN, LLONG_MAX = INT64_MAX;
constexpr unsigned long ULONG_MAX = UINT64_MAX;
constexpr unsigned long long ULLONG_MAX = UINT64_MAX;
}  // namespace opsmith::c_limits
using namespace opsmith::c_limits;
#endif

using std::map;
using std::string;
using std::vector;
