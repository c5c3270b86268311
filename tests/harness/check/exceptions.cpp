// The cases that need C++.

#include <criterion/criterion.h>

#include <stdexcept>

namespace {

void throw_if(bool wanted) {
  if (wanted) throw std::range_error("thrown");
}

}  // namespace

Test(passing, exception) { cr_assert_throw(throw_if(true), std::range_error); }
Test(failing, no_exception) { cr_assert_throw(throw_if(false), std::range_error); }
Test(crashing, other_exception) { cr_assert_throw(throw_if(true), std::logic_error); }
