#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;

Test(where, takes_operands_that_overlap_the_result) {
  const Tensor x = counting({6});
  const Tensor backwards = sliced(x, -1, -7, -1);
  const Tensor condition = vector_of<tensor::Bool>({{1}, {0}, {2}, {255}, {0}, {1}});
  ok(tsr_where_into(nullptr, condition, backwards, x, x));
  expect_same(x, vector_of<float>({5, 1, 3, 2, 4, 0}));
  ok(tsr_clip_into(nullptr, x, sliced(x, 3, 4), backwards, x));
  expect_same(x, vector_of<float>({0, 2, 2, 2, 1, 2}));
}

Test(where, changes_nothing_when_memory_runs_out) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor x = counting({70, 70});
  const Tensor mask = make(tsr_binary, nullptr, TSR_LESS, x, number(2000));
  const Tensor turned = transposed(x);
  const auto unchanged = [&] { expect_same(x, counting({70, 70})); };
  const Tensor expected = make(tsr_where, nullptr, mask, turned, number(-1));
  cr_assert_gt(allocator.fail_each_allocation(
                   [&] { return tsr_where_into(context, mask, turned, number(-1), x); }, unchanged),
               0);
  expect_same(x, expected);
}

Test(where, and_clip_give_the_same_for_any_thread_count) {
  Samples samples(6);
  const Tensor x = samples.awkward_values(TSR_FLOAT64, {700, 500});
  const Tensor row = samples.values(TSR_FLOAT32, {500});
  const Tensor column = samples.values(TSR_BOOL, {700, 1});
  const Context threaded = context_for(tensor::best_isa(), 3);
  expect_same(make(tsr_where, threaded, column, x, row), make(tsr_where, nullptr, column, x, row));
  expect_same(make(tsr_clip, threaded, x, row, column), make(tsr_clip, nullptr, x, row, column));
}

Test(where, and_clip_name_what_is_wrong) {
  const Tensor x = zeros(TSR_UINT8, {3});
  const Tensor mask = zeros(TSR_BOOL, {3});
  refused(attempt(tsr_where, nullptr, nullptr, x, x), TSR_INVALID_ARGUMENT, "condition is NULL");
  refused(attempt(tsr_where, nullptr, mask, x, zeros(TSR_UINT8, {4})), TSR_SHAPE_MISMATCH, "[4]");
  refused(attempt(tsr_where, nullptr, mask, x, number(300)), TSR_OUT_OF_RANGE, "300");
  refused(attempt(tsr_clip, nullptr, x, number(300), nullptr), TSR_OUT_OF_RANGE, "300");
  refused(tsr_clip_into(nullptr, x, number(0.5), nullptr, x), TSR_UNSUPPORTED_DTYPE, "float64");
  refused(tsr_where_into(nullptr, mask, x, x, zeros(TSR_UINT8, {2, 3})), TSR_SHAPE_MISMATCH);
}
