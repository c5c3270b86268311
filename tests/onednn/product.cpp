#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "onednn/support.h"
#include "support/samples.h"

using namespace test;

namespace {

tsr_backend product_backend(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                            const tsr_tensor* result = nullptr) {
  tsr_backend backend = TSR_BACKEND_AUTOMATIC;
  ok(tsr_matmul_backend(context, a, b, 0, result, &backend));
  return backend;
}

Tensor transposed(const tsr_tensor* x) { return make(tsr_permute, x, TSR_ALL_AXES, nullptr); }

// Whole numbers, whose sums are exact in any order.
Tensor whole_numbers(Samples& samples, const Shape& shape) {
  std::vector<float> values(shape[0] * shape[1]);
  for (float& value : values) value = static_cast<float>(samples.integer(-4, 4));
  return tensor_of(shape, values);
}

}  // namespace

Test(product, the_automatic_backend_takes_only_large_float32_products) {
  const auto backend = [](tsr_dtype dtype, int64_t side, int64_t depth, tsr_context* context) {
    return product_backend(context, zeros(dtype, {side, depth}), zeros(dtype, {depth, side}));
  };
  cr_assert(backend(TSR_FLOAT32, 2047, 256, nullptr) == TSR_BACKEND_BUILT_IN);
  cr_assert(backend(TSR_FLOAT32, 2048, 255, nullptr) == TSR_BACKEND_BUILT_IN);
  cr_assert(backend(TSR_FLOAT64, 2048, 256, nullptr) == TSR_BACKEND_BUILT_IN);
  cr_assert(backend(TSR_FLOAT32, 2048, 256, context_on(TSR_BACKEND_BUILT_IN)) ==
            TSR_BACKEND_BUILT_IN);
  cr_assert(!is_mapped("libdnnl"));
  cr_assert(backend(TSR_FLOAT32, 2048, 256, nullptr) == TSR_BACKEND_ONEDNN);
  cr_assert(backend(TSR_FLOAT32, 2048, 256, context_on(TSR_BACKEND_AUTOMATIC, 64)) ==
            TSR_BACKEND_ONEDNN);
}

Test(product, a_large_product_has_onednns_own_bits) {
  Samples samples(1);
  const Tensor a = samples.values(TSR_FLOAT32, {2048, 256});
  const Tensor b = samples.values(TSR_FLOAT32, {256, 2048});
  const int64_t threads = thread_count();
  const Tensor result = make(tsr_matmul, nullptr, a, b, 0);
  cr_assert(thread_count() == threads);

  void* module = dlopen(MODULE_FILE, RTLD_NOW | RTLD_NOLOAD);
  cr_assert(module != nullptr);
  using Gemm = int(char, char, int64_t, int64_t, int64_t, float, const void*, int64_t, const void*,
                   int64_t, float, void*, int64_t);
  reinterpret_cast<void (*)(int)>(dlsym(module, "omp_set_num_threads"))(1);
  std::vector<float> tile(1024 * 1024);
  reinterpret_cast<Gemm*>(dlsym(module, "dnnl_sgemm"))(
      'N', 'N', 1024, 1024, 256, 1, tsr_data(a), 256, tsr_data(b), 2048, 0, tile.data(), 1024);
  const auto first_row = [](const void* data) {
    return std::vector(static_cast<const float*>(data), static_cast<const float*>(data) + 1024);
  };
  const Tensor top = make(tsr_slice, a, 0, 0, 8, 1);
  cr_assert(first_row(tsr_data(result)) == first_row(tile.data()));
  cr_assert(first_row(tsr_data(make(tsr_matmul, context_on(TSR_BACKEND_BUILT_IN), top, b, 0))) !=
            first_row(tile.data()));
}

Test(product, transposed_deep_and_thin_operands_give_the_built_in_answer) {
  Samples samples(2);
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  const Context built_in = context_on(TSR_BACKEND_BUILT_IN);
  for (const Shape& sides : {Shape{1, 1, 1}, {5, 7, 1}, {1, 7, 5}, {3, 4200, 4}, {1030, 3, 17}}) {
    for (int turns = 0; turns < 8; ++turns) {
      const auto matrix = [&](int64_t rows, int64_t columns, int bit) {
        return (turns & bit) != 0 ? transposed(whole_numbers(samples, {columns, rows}))
                                  : whole_numbers(samples, {rows, columns});
      };
      const Tensor a = matrix(sides[0], sides[1], 1);
      const Tensor b = matrix(sides[1], sides[2], 2);
      const Tensor result = matrix(sides[0], sides[2], 4);
      cr_assert(product_backend(forced, a, b, result) == TSR_BACKEND_ONEDNN);
      ok(tsr_matmul_into(forced, a, b, 0, result));
      cr_assert(values_of<float>(result) == values_of<float>(make(tsr_matmul, built_in, a, b, 0)));
    }
  }
}

Test(product, what_onednn_cannot_express_stays_built_in) {
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  const Tensor x = tensor_of<float>({2, 2}, {1, 2, 3, 4});
  cr_assert(product_backend(forced, make(tsr_slice, x, 0, 1, -3, -1), x) == TSR_BACKEND_BUILT_IN);
  const Tensor a = zeros(TSR_FLOAT32, {2, 0});
  cr_assert(product_backend(forced, a, transposed(a)) == TSR_BACKEND_BUILT_IN);
  ok(tsr_matmul_into(forced, a, transposed(a), 0, x));
  cr_assert(values_of<float>(x) == std::vector<float>(4));
}

Test(product, threads_do_not_change_onednns_bits) {
  Samples samples(3);
  const Tensor a = samples.values(TSR_FLOAT32, {2100, 300});
  const Tensor b = samples.values(TSR_FLOAT32, {300, 40});
  expect_same(make(tsr_matmul, context_on(TSR_BACKEND_ONEDNN, 3), a, b, 0),
              make(tsr_matmul, context_on(TSR_BACKEND_ONEDNN), a, b, 0));
}

Test(product, exit_is_clean_while_another_thread_multiplies) {
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  const Tensor x = zeros(TSR_FLOAT32, {64, 64});
  const Tensor result = zeros(TSR_FLOAT32, {64, 64});
  cr_assert(succeeds_in_child([&] {
    // The host's earlier handlers run after oneDNN's, and leave time for a crash.
    std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
    std::atomic<int> products = 0;
    std::thread([&] {
      while (tsr_matmul_into(forced, x, x, 0, result) == nullptr) ++products;
    }).detach();
    while (products < 3) std::this_thread::yield();
    std::exit(0);
  }));
}
