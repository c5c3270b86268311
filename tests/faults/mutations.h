#pragma once

#include <string>
#include <vector>

#include "call.h"

namespace test {

// Far more elements than a memory holds, yet few enough that several times as many can be counted.
inline constexpr int64_t kHuge = int64_t{1} << 54;
inline constexpr int64_t kRootOfHuge = int64_t{1} << 27;

// Another word for one of an example's arguments.
struct Mutation {
  size_t position;
  std::string word;
  std::string cause;  // unless it is empty, the call must be refused, in a message that has this
};

std::vector<Mutation> mutations_of(const Example& example);

}  // namespace test
