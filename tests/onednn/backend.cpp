#include <limits>
#include <thread>

#include "onednn/support.h"
#include "support/samples.h"

using namespace test;

namespace {

std::vector<tsr_binary_op> operations() {
  return {TSR_ADD, TSR_SUBTRACT, TSR_MULTIPLY, TSR_DIVIDE};
}

// Runs a call, and returns whether oneDNN logged any of it. The query must have said so, and the
// bits must be the built-in kernels'.
class Witness {
 public:
  bool runs_in_onednn(tsr_context* context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                      Tensor result = {}) {
    const Tensor expected = make(tsr_binary, built_in_, op, a, b);
    const tsr_backend promised = backend_for(context, op, a, b, result);
    log_.take_runs();
    if (result == nullptr) {
      result = make(tsr_binary, context, op, a, b);
    } else {
      ok(tsr_binary_into(context, op, a, b, result));
    }
    runs = log_.take_runs();
    const std::string label = describe(a) + " with " + describe(b) + " into " + describe(result);
    cr_assert(runs.empty() == (promised == TSR_BACKEND_BUILT_IN), "%s", label.c_str());
    expect_same(make(tsr_cast, nullptr, result, tsr_dtype_of(expected)), expected, label);
    return !runs.empty();
  }

  std::vector<std::string> runs;

 private:
  OneDnnLog log_;
  Context built_in_ = context_on(TSR_BACKEND_BUILT_IN);
};

Tensor floats(const Shape& shape) { return zeros(TSR_FLOAT32, shape); }
Tensor transposed(const Tensor& x) { return make(tsr_permute, x, TSR_ALL_AXES, nullptr); }

}  // namespace

Test(backend, large_float32_broadcasts_in_place_run_in_compiled_onednn_code_by_default) {
  Witness witness;
  Samples samples(1);
  const Tensor a = samples.awkward_values(TSR_FLOAT32, {2, 2050, 1025});
  tsr_binary_op op = TSR_ADD;
  for (const Shape& shape : {Shape{1}, Shape{1025}, Shape{2, 2050, 1}, Shape{2050, 1}}) {
    cr_assert(
        witness.runs_in_onednn(nullptr, op++, a, samples.awkward_values(TSR_FLOAT32, shape), a));
    for (const std::string& run : witness.runs) cr_assert(run.find(",jit") != std::string::npos);
  }
}

Test(backend, a_scalar_takes_the_same_route_as_a_tensor_of_one_element) {
  OneDnnLog log;
  const Tensor x = floats({17 << 20});
  const double scalar = 1;
  cr_assert(backend_for(nullptr, TSR_ADD, x, floats({1})) == TSR_BACKEND_ONEDNN);
  log.take_runs();
  make(tsr_binary, nullptr, TSR_ADD, x, floats({1}));
  const size_t runs = log.take_runs().size();
  make(tsr_binary_scalar, nullptr, TSR_ADD, x, TSR_FLOAT64, &scalar, 0U);
  cr_assert(runs > 0 && log.take_runs().size() == runs);
}

Test(backend, calls_that_onednn_would_slow_down_never_load_it) {
  const Tensor square = floats({2048, 2048});
  const Tensor row = floats({2048});
  const auto add_in_place = [](tsr_context* context, const Tensor& a, const Tensor& b) {
    ok(tsr_binary_into(context, TSR_ADD, a, b, a));
  };
  add_in_place(nullptr, floats({1000, 2048}), row);
  add_in_place(nullptr, floats({1 << 16, 64}), floats({64}));
  add_in_place(nullptr, floats({1024, 4, 1024}), floats({4, 1}));
  add_in_place(nullptr, square, transposed(floats({2048, 2048})));
  add_in_place(context_on(TSR_BACKEND_BUILT_IN), square, row);
  add_in_place(context_on(TSR_BACKEND_AUTOMATIC, 8), square, row);
  make(tsr_binary, nullptr, TSR_ADD, floats({8200, 1}), row);
  make(tsr_binary, nullptr, TSR_ADD, square, row);
  ok(tsr_binary_into(nullptr, TSR_ADD, square, row, floats({2048, 2048})));
  cr_assert(!is_mapped("libtensor_onednn.so") && !is_mapped("libdnnl"));
  add_in_place(nullptr, square, row);
  cr_assert(is_mapped("libtensor_onednn.so") && is_mapped("libdnnl"));
}

Test(backend, what_onednn_gets_wrong_never_goes_to_it) {
  Witness witness;
  Samples samples(2);
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  const Tensor x = samples.awkward_values(TSR_FLOAT32, {99});
  cr_assert(!witness.runs_in_onednn(forced, TSR_MAXIMUM, x, x));
  cr_assert(!witness.runs_in_onednn(forced, TSR_MINIMUM, x, x));
  cr_assert(!witness.runs_in_onednn(forced, TSR_ADD, x, x, zeros(TSR_FLOAT64, {99})));
  for (const tsr_dtype dtype : all_dtypes()) {
    const Tensor y = samples.awkward_values(dtype, {99});
    cr_assert(witness.runs_in_onednn(forced, TSR_ADD, y, y) == (dtype == TSR_FLOAT32));
    cr_assert(witness.runs_in_onednn(forced, TSR_ADD, x, y) == (dtype == TSR_FLOAT32));
  }
}

Test(backend, every_pair_of_special_values_gives_the_same_bits) {
  using Limits = std::numeric_limits<float>;
  std::vector<float> specials;
  for (const float value :
       {0.0F, 1.0F, 3.0F, Limits::denorm_min(), Limits::min() / 3, Limits::min(), Limits::max(),
        Limits::infinity(), Limits::quiet_NaN()}) {
    specials.insert(specials.end(), {value, -value});
  }
  const Shape shape{count(specials), count(specials)};
  const Tensor row = vector_of(specials);
  const Tensor column = make(tsr_unsqueeze, row, 1);
  const Tensor rows = make(tsr_copy, nullptr, make(tsr_broadcast_to, row, 2, shape.data()));
  const Tensor columns = make(tsr_copy, nullptr, transposed(rows));

  Witness witness;
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  for (const tsr_binary_op op : operations()) {
    cr_assert(witness.runs_in_onednn(forced, op, rows, columns));
    cr_assert(witness.runs_in_onednn(forced, op, rows, column));
    cr_assert(witness.runs_in_onednn(forced, op, columns, row));
    cr_assert(witness.runs_in_onednn(forced, op, column, row));
    cr_assert(witness.runs_in_onednn(forced, op, rows, transposed(rows)));
    for (const float value : specials) {
      cr_assert(witness.runs_in_onednn(forced, op, row, tensor_of<float>({}, {value})));
    }
  }
}

Test(backend, when_forced_it_takes_every_tail_length_in_place_too) {
  Witness witness;
  Samples samples(3);
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  for (int64_t length = 1; length <= 130; ++length) {
    const Tensor a = samples.awkward_values(TSR_FLOAT32, {3, length});
    for (const Shape& shape : {Shape{3, length}, Shape{length}, Shape{3, 1}, Shape{}}) {
      const Tensor b = samples.awkward_values(TSR_FLOAT32, shape);
      const tsr_binary_op op = samples.pick(operations());
      const Tensor first = make(tsr_copy, nullptr, a);
      const Tensor second = make(tsr_copy, nullptr, a);
      cr_assert(witness.runs_in_onednn(forced, op, a, b));
      cr_assert(witness.runs_in_onednn(forced, op, first, b, first));
      cr_assert(witness.runs_in_onednn(forced, op, b, second, second));
    }
  }
}

Test(backend, any_shapes_and_strides_give_the_same_bits) {
  Witness witness;
  Samples samples(4);
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  const auto operand = [&](const Shape& shape) {
    const Tensor x = samples.awkward_values(TSR_FLOAT32, shape);
    return samples.one_in(2) ? x : samples.scattered(x);
  };
  constexpr int kRounds = 1000;
  int taken = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Shape shape = samples.shape(1500);
    Tensor a = make(tsr_broadcast_to, operand(samples.broadcastable_to(shape)), count(shape),
                    shape.data());
    const Tensor b = operand(samples.broadcastable_to(shape));
    const Tensor result = operand(shape);
    if (samples.one_in(4)) a = result;
    taken += witness.runs_in_onednn(forced, samples.pick(operations()), a, b, result) ? 1 : 0;
  }
  cr_assert(taken > kRounds / 2, "%d", taken);
}

Test(backend, the_gaps_in_a_result_are_left_alone) {
  Witness witness;
  const Tensor whole = tensor_of<float>({2, 3}, {7, 7, 7, 7, 7, 7});
  const Tensor a = tensor_of<float>({2, 2}, {1, 2, 3, 4});
  cr_assert(witness.runs_in_onednn(context_on(TSR_BACKEND_ONEDNN), TSR_ADD, a, transposed(a),
                                   make(tsr_slice, whole, 1, 0, 2, 1)));
  expect_same(whole, tensor_of<float>({2, 3}, {2, 5, 7, 5, 8, 7}));
}

Test(backend, our_workers_share_the_tiles_of_a_large_call) {
  Witness witness;
  Samples samples(5);
  const Context forced = context_on(TSR_BACKEND_ONEDNN, 3);
  const Tensor a = samples.values(TSR_FLOAT32, {2, 1'100'001});
  const int64_t threads = thread_count();
  cr_assert(witness.runs_in_onednn(forced, TSR_DIVIDE, a, samples.values(TSR_FLOAT32, {2, 1}), a));
  cr_assert(witness.runs.size() > 1 && thread_count() == threads + 2);
}

Test(backend, threads_share_a_cache_that_their_shapes_overflow) {
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  std::vector<std::thread> threads;
  for (const int step : {1, 3, 7, 11}) {
    threads.emplace_back([&forced, step] {
      const auto value = static_cast<float>(step);
      for (int round = 0; round < 500; ++round) {
        const int length = round * step % 100 + 1;
        const Tensor sum =
            make(tsr_binary, forced, TSR_ADD, floats({length}), vector_of<float>({value}));
        cr_expect(values_of<float>(sum) == std::vector<float>(length, value));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  cr_assert(is_mapped("libdnnl"));
}
