#include <array>

#include "io/dlpack_abi.h"
#include "support/counting_allocator.h"

using namespace test;

namespace {

// Another library's 2 x 3 matrix, which counts its deletions.
struct Producer {
  Producer() {
    managed.version = {1, 7};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensorVersioned* self) {
      ++static_cast<Producer*>(self->manager_ctx)->deletions;
    };
  }

  std::array<int32_t, 8> values{0, 1, 2, 3, 4, 5, 6, 7};
  std::array<int64_t, 2> shape{2, 3};
  std::array<int64_t, 2> strides{-4, -1};
  DLManagedTensorVersioned managed{
      .dl_tensor = {values.data(), {kDLCPU, 0}, 2, {kDLInt, 32, 1}, shape.data()}};
  int deletions = 0;
};

template <class Change>
void expect_refusal(tsr_status status, const char* words, const Change& change) {
  Producer producer;
  change(producer, producer.managed.dl_tensor);
  refused(attempt(tsr_from_dlpack_versioned, nullptr, &producer.managed), status, words);
  cr_assert_eq(producer.deletions, 0);
}

}  // namespace

Test(dlpack, byte_offset_counts_with_null_and_negative_strides) {
  Producer producer;
  const auto values = [&] {
    return values_of<int32_t>(make(tsr_from_dlpack_versioned, nullptr, &producer.managed));
  };
  producer.managed.dl_tensor.byte_offset = 8;
  cr_assert(values() == std::vector({2, 3, 4, 5, 6, 7}));
  producer.managed.dl_tensor.byte_offset = 28;
  producer.managed.dl_tensor.strides = producer.strides.data();
  producer.managed.deleter = nullptr;
  cr_assert(values() == std::vector({7, 6, 5, 3, 2, 1}));
}

Test(dlpack, the_deleter_runs_once_after_the_last_view_and_export) {
  Producer producer;
  CountingAllocator allocator;
  const Context context = allocator.context();
  tsr_tensor* x = nullptr;
  const auto call = [&] { return tsr_from_dlpack_versioned(context, &producer.managed, &x); };
  cr_assert_eq(allocator.fail_each_allocation(call, [] {}), 1);
  DLManagedTensor* exported = nullptr;
  ok(tsr_to_dlpack(make(tsr_select, Tensor(x), 0, 1), &exported));
  cr_assert(producer.deletions == 0 && exported->dl_tensor.data == &producer.values[3]);
  exported->deleter(exported);
  cr_assert_eq(producer.deletions, 1);
}

Test(dlpack, bfloat16_has_its_own_code) {
  DLManagedTensor* exported = nullptr;
  ok(tsr_to_dlpack(zeros(TSR_BFLOAT16, {2}), &exported));
  cr_assert(exported->dl_tensor.dtype.code == kDLBfloat && exported->dl_tensor.dtype.bits == 16);
  cr_assert_eq(tsr_dtype_of(make(tsr_from_dlpack, nullptr, exported)), TSR_BFLOAT16);
}

Test(dlpack, a_refused_tensor_stays_with_its_producer) {
  using P = Producer&;
  using T = DLTensor&;
  expect_refusal(TSR_INVALID_ARGUMENT, "version is 2.7", [](P p, T) { ++p.managed.version.major; });
  expect_refusal(TSR_INVALID_ARGUMENT, "type 2", [](P, T t) { t.device.device_type = kDLCUDA; });
  expect_refusal(TSR_UNSUPPORTED_DTYPE, "4 lanes", [](P, T t) { t.dtype.lanes = 4; });
  expect_refusal(TSR_UNSUPPORTED_DTYPE, "4 bits", [](P, T t) { t.dtype.bits = 4; });
  expect_refusal(TSR_LIMIT_EXCEEDED, "rank 33", [](P, T t) { t.ndim = 33; });
  expect_refusal(TSR_INVALID_ARGUMENT, "shape is NULL", [](P, T t) { t.shape = nullptr; });
  expect_refusal(TSR_INVALID_ARGUMENT, "data is NULL", [](P, T t) { t.data = nullptr; });
  expect_refusal(TSR_INVALID_ARGUMENT, "negative", [](P p, T) { p.shape[1] = -1; });
  expect_refusal(TSR_INVALID_ARGUMENT, "aligned", [](P, T t) { t.byte_offset = 2; });
  expect_refusal(TSR_OUT_OF_RANGE, "address space", [](P, T t) { t.byte_offset = UINT64_MAX; });
  expect_refusal(TSR_LIMIT_EXCEEDED, "64 bits", [](P p, T t) {
    p.strides[0] = INT64_MIN;
    t.strides = p.strides.data();
  });
}

Test(dlpack, null_arguments_are_refused) {
  refused(attempt(tsr_from_dlpack, nullptr, nullptr), TSR_INVALID_ARGUMENT, "managed is NULL");
  refused(attempt<DLManagedTensor>(tsr_to_dlpack, nullptr), TSR_INVALID_ARGUMENT, "x is NULL");
  refused(tsr_to_dlpack_versioned(zeros(TSR_INT8, {}), nullptr), TSR_INVALID_ARGUMENT, "out");
}
