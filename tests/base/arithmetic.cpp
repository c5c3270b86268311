#include "base/arithmetic.h"

#include "base/small_vector.h"
#include "support/calls.h"

using namespace tensor;

Test(arithmetic, rounding_up_does_not_overflow_near_the_largest_value) {
  cr_assert_eq(ceil_divide<int64_t>(INT64_MAX, 2), int64_t{1} << 62);
  cr_assert_eq(ceil_divide(0, 7), 0);
  cr_assert_eq(round_up(65, 64), 128);
  cr_assert_eq(round_up(64, 64), 64);
}

Test(arithmetic, sizes_past_64_bits_are_errors) {
  cr_assert_eq(checked_multiply(int64_t{1} << 31, int64_t{1} << 31), int64_t{1} << 62);
  cr_assert_throw(checked_multiply(int64_t{1} << 32, int64_t{1} << 31), Error);
  cr_assert_throw(checked_add(INT64_MAX, 1), Error);
}

Test(small_vector, inserting_and_taking_keep_the_order) {
  SmallVector<int64_t, 8> items{1, 3, 4};
  items.insert(1, 2);
  items.insert(4, 5);
  cr_assert_eq(items.take(0), 1);
  cr_assert(concatenate(items) == "[2, 3, 4, 5]");
}
