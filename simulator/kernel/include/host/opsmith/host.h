// A stand-in for the host headers that CANN itself installs, written from their public reference.
// It is precompiled, and comes before every host file. All under include/host is C++11, as CANN's headers are.
#pragma once
// Projects lean on what CANN's headers happen to include.
#include <algorithm>
#include <array>
#include <climits>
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

using std::map;
using std::string;
using std::vector;
