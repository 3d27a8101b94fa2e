// These headers are precompiled, because almost every source file needs them. List no header of ib-ready here, or a
// missing include would go unnoticed.

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <fmt/core.h>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>
