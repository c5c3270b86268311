// Each family of operations, on one problem that is too large to be done in one step.

#include "io/files.h"
#include "progress/check.h"
#include "support/samples.h"

using namespace test;

namespace {

Tensor reals(const Shape& shape) { return Samples(1).values(TSR_FLOAT32, shape); }

Tensor indices_below(int64_t limit, const Shape& shape) {
  Tensor x = zeros(TSR_INT64, shape);
  const auto rng = make<tsr_rng>(tsr_rng_create, nullptr, uint64_t{1}, uint64_t{0});
  ok(tsr_fill_integers(nullptr, rng, 0, limit, 0, x));
  return x;
}

}  // namespace

Test(progress, of_elementwise_calls_and_copies) {
  const Tensor x = reals({500, 600});
  check("exp", calling(tsr_unary, TSR_EXP, x));
  check("add", calling(tsr_binary, TSR_ADD, x, x));
  check("add a row", calling(tsr_binary, TSR_ADD, x, reals({600})));
  check("cast", calling(tsr_cast, x, TSR_FLOAT64));
  check("transpose", calling(tsr_copy, make(tsr_permute, x, TSR_ALL_AXES, nullptr)));
  check("copy", calling(tsr_copy, x));
  const Tensor exponents = indices_below(5, {500, 600});
  check("integer power", calling(tsr_binary, TSR_POW, exponents, exponents));
}

Test(progress, of_results_that_take_several_copies) {
  const Tensor x = reals({300, 400});
  const std::array<const tsr_tensor*, 3> parts{x, x, x};
  check("concat", calling(tsr_concat, 3, parts.data(), 0));
  check("stack", calling(tsr_stack, 3, parts.data(), 0));
  check("roll", calling(tsr_roll, x, int64_t{30}, 0));
  const int64_t width = 100;
  check("pad", calling(tsr_pad, x, 1, &width, TSR_PAD_REFLECT, nullptr));
  check("repeat", calling(tsr_repeat, reals({50'000}), indices_below(5, {50'000}), 0));
  check("tril", calling(tsr_tril, reals({4000, 30}), int64_t{0}));
}

Test(progress, of_joining_a_few_rows_of_very_many_tensors) {
  const Tensor piece = reals({16, 32});
  std::vector<const tsr_tensor*> pieces(400, piece);
  check("concat", calling(tsr_concat, 400, pieces.data(), 1));
  const Tensor column = reals({16});
  const std::vector<const tsr_tensor*> columns(8000, column);
  check("stack", calling(tsr_stack, 8000, columns.data(), 1));
}

Test(progress, of_reductions_and_programs) {
  const Tensor x = reals({2000, 2000});
  static constexpr std::array<int32_t, 2> kAxes{0, 1};
  check("sum", calling(tsr_reduce, TSR_SUM, x, TSR_ALL_AXES, nullptr, 0U));
  check("sum of columns", calling(tsr_reduce, TSR_SUM, x, 1, &kAxes[0], 0U));
  check("sum of rows", calling(tsr_reduce, TSR_SUM, x, 1, &kAxes[1], 0U));
  check("running sum", calling(tsr_cumulative_sum, reals({1 << 21}), 0, 0U));
  check("bincount", calling(tsr_bincount, indices_below(50, {100'000}), nullptr, int64_t{0}));
  const char* name = "x";
  const tsr_tensor* input = x;
  for (const char* source : {"x * x + 1", "sum(x * x)"}) {
    const auto program = make<tsr_program>(tsr_program_compile, nullptr, source, 1, &name);
    check(source, calling(tsr_program_run, program, 1, &input));
  }
  const Tensor exponents = indices_below(5, {20'000});
  input = exponents;
  check("a program that checks first",
        calling(tsr_program_run,
                make<tsr_program>(tsr_program_compile, nullptr, "x ** x", 1, &name), 1, &input));
}

Test(progress, of_sorts_and_indexing) {
  const Tensor x = reals({1 << 19});
  check("sort", calling(tsr_sort, x, 0, 0U));
  check("argsort", calling(tsr_argsort, x, 0, 0U));
  check("sort rows", calling(tsr_sort, reals({100, 500}), 1, 0U));
  check("isin of a few", calling(tsr_isin, reals({50'000}), reals({9})));
  check("isin of integers",
        calling(tsr_isin, indices_below(999, {50'000}), indices_below(999, {99})));
  check("searchsorted", calling(tsr_searchsorted, reals({100}), reals({50'000}), 0U));
  check("take", calling(tsr_take, reals({100, 300}), indices_below(100, {200}), 0));
}

Test(progress, of_a_scatter_that_one_thread_must_do) {
  const Tensor values = reals({200'000});
  for (const int64_t length : {50, 500'000}) {
    const Tensor indices = indices_below(length, {200'000});
    check("scatter_add", [&](tsr_context* context, tsr_tensor** out) {
      *out = nullptr;
      const Tensor sums = zeros(TSR_FLOAT32, {length});
      tsr_error* error = tsr_scatter_add(context, indices, values, 0, sums);
      return error != nullptr
                 ? error
                 : tsr_take(nullptr, sums, make(tsr_slice, indices, 0, 0, 999, 1), 0, out);
    });
  }
}

Test(progress, of_sorting_sparse_entries) {
  const Shape shape{700, 900};
  const auto unsorted = [&, indices = indices_below(700, {100'000, 2}), values = reals({100'000})] {
    return make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices, values, 2, shape.data());
  };
  check("coalesce", [&](tsr_context* context, tsr_tensor** out) {
    *out = nullptr;
    tsr_sparse* coalesced = nullptr;
    tsr_error* error = tsr_sparse_coalesce(context, unsorted(), &coalesced);
    if (error == nullptr) ok(tsr_sparse_to_dense(nullptr, coalesced, out));
    tsr_sparse_release(coalesced);
    return error;
  });

  // A product that is cancelled while it groups the rows must not keep half of them.
  const Tensor x = reals({900});
  const Tensor expected = make(tsr_sparse_matmul, nullptr, unsorted(), x, 0U);
  Watcher watcher;
  for (const int64_t report : {1, 9, 16}) {
    const auto sparse = unsorted();
    watcher.cancel_at(report);
    refused(attempt(tsr_sparse_matmul, watcher, sparse, x, 0U), TSR_CANCELLED);
    cr_expect_eq(watcher.fractions.back(), 0);
    expect_same(make(tsr_sparse_matmul, nullptr, sparse, x, 0U), expected);
  }
}

Test(progress, of_products) {
  check("square", calling(tsr_matmul, reals({600, 600}), reals({600, 100}), 0U));
  check("by a vector", calling(tsr_matmul, reals({600, 600}), reals({600}), 0U));
  check("of a vector", calling(tsr_matmul, reals({600}), reals({600, 600}), 0U));
  const Shape shape{300, 300};
  const auto sparse =
      make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices_below(300, {20'000, 2}),
                       reals({20'000}), 2, shape.data());
  check("sparse", calling(tsr_sparse_matmul, sparse, reals({300, 32}), 0U));
}

Test(progress, of_fourier_transforms) {
  for (const Shape& shape : {Shape{1 << 16}, Shape{20'011}, Shape{400, 256}}) {
    const Tensor x = Samples(1).values(TSR_COMPLEX64, shape);
    const Call transform = calling(tsr_fft, TSR_FFT, x, int64_t{-1}, -1, 0U);
    const Tensor expected = make(std::cref(transform), nullptr);
    // Cancelled while it makes its plan, it must not keep half of one.
    Watcher watcher(context_with({}));
    watcher.cancel_at(0);
    refused(attempt(std::cref(transform), watcher), TSR_CANCELLED);
    watcher.never_cancel();
    expect_same(make(std::cref(transform), watcher), expected);
    check("fft", transform);
  }
}

Test(progress, of_loading_files) {
  const Folder folder;
  const std::string path = folder / "file";
  const Tensor x = reals({600, 600});
  ok(tsr_save_npy(nullptr, path.c_str(), x));
  check("npy", calling(tsr_load_npy, path.c_str()));
  const char* name = "x";
  const tsr_tensor* member = x;
  ok(tsr_save_npz(nullptr, path.c_str(), 1, &name, 1, &member, 0));
  check("npz", calling(tsr_load_npz_entry, path.c_str(), name));
  ok(tsr_save_mtx_dense(nullptr, path.c_str(), x, 0));
  check("mtx", calling(tsr_load_mtx_dense, path.c_str()));
}
