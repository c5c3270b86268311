#include <new>
#include <thread>

#include "checks.h"

using namespace tsr;

namespace {

thread_local int news = 0;

// Calls report only after 10 ms, so this makes larger ones until one has.
template <class Call>
void until_reported(const bool& has_reported, const Call& call) {
  for (int n = 256; n <= 1 << 20 && !has_reported; n *= 2) call(number(1.0).broadcast_to({n, n}));
  cr_expect(has_reported);
}

}  // namespace

// These count what the header itself allocates.
void* operator new(size_t bytes) {
  ++news;
  if (void* block = std::malloc(bytes == 0 ? 1 : bytes)) return block;
  throw std::bad_alloc();
}
void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  ++news;
  return std::malloc(bytes == 0 ? 1 : bytes);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t) noexcept { std::free(block); }

Test(contexts, a_call_uses_the_one_it_names_or_else_the_innermost_of_its_thread) {
  const Context tight({.memory_limit = 1 << 16});
  const Context roomy({.threads = all_cores, .cache_mebibytes = no_cache});
  const Tensor x = zeros(float64, 1 << 16);
  EXPECT_REFUSED(out_of_memory, exp(x, tight));
  {
    const Scope outer(tight);
    EXPECT_REFUSED(ok, exp(x, roomy));
    {
      const Scope inner(roomy);
      EXPECT_REFUSED(ok, x + 1);
    }
    EXPECT_REFUSED(out_of_memory, x + 1);
    EXPECT_REFUSED(out_of_memory, -x);
    EXPECT_REFUSED(out_of_memory, exp(x));
    Status elsewhere = Status::internal;
    std::thread([&] { elsewhere = STATUS_OF(x + 1); }).join();
    cr_expect(elsewhere == Status::ok);
  }
  EXPECT_REFUSED(ok, x + 1);
  EXPECT_REFUSED(invalid_argument, Context({.threads = 5000}));
}

Test(contexts, trimming_frees_the_cache) {
  const Context context(ContextOptions{});
  const auto before = bytes_held();
  zeros(float64, 1 << 20, context).reset();
  cr_expect(bytes_held() > before);
  trim(context);
  cr_expect(bytes_held() <= before + 4096);
}

Test(contexts, the_hosts_scheduler_runs_the_work) {
  struct Backwards : Scheduler {
    void parallel_for(int32_t count, tsr_task task, void* argument) noexcept override {
      for (tasks += count; count > 0;) task(argument, --count);
    }
    int tasks = 0;
  } scheduler;
  const Context context({.threads = 3, .backend = Backend::built_in, .scheduler = &scheduler});
  const Tensor x = ones(float32, {1024, 1024});
  cr_expect(sum(exp(x - 1, context)).item<int>() == 1 << 20 && scheduler.tasks > 1);
  cr_expect(binary_backend(BinaryOp::add, x, x[0], {}, context) == Backend::built_in);
  cr_expect(matmul_backend(x, x, x.copy(), adjoint, context) == Backend::built_in);
  EXPECT_REFUSED(shape_mismatch, binary_backend(BinaryOp::add, x, x, x[0]));
  EXPECT_REFUSED(shape_mismatch, matmul_backend(x, x, x[0]));
}

Test(progress, a_function_that_returns_nothing_only_watches) {
  bool has_reported = false;
  const Watched watched([&](double fraction) { has_reported = fraction >= 0 && fraction <= 1; });
  until_reported(has_reported, [&](const Tensor& x) {
    cr_expect(count_nonzero(x, {}, {}, watched).item<int64_t>() == x.size());
  });
}

Test(progress, true_cancels_and_false_does_not) {
  for (const bool cancels : {false, true}) {
    bool has_reported = false;
    const Watched watched([&](double) {
      has_reported = true;
      return cancels;
    });
    const Scope scope(watched);
    Status status = Status::internal;
    until_reported(has_reported, [&](const Tensor& x) { status = STATUS_OF(count_nonzero(x)); });
    cr_expect(status == (cancels ? Status::cancelled : Status::ok));
  }
}

Test(progress, an_exception_stops_the_call_and_reaches_its_caller_once) {
  Counting memory;
  const Context context = memory.context();
  bool has_reported = false;
  bool throws = true;
  const Watched watched(
      [&](double) {
        has_reported = true;
        if (throws) throw 42;
        return true;
      },
      context);
  const int before = memory.allocations;
  const auto count = [&](const Tensor& x) { count_nonzero(x, {}, {}, watched).reset(); };
  int caught = 0;
  try {
    until_reported(has_reported, count);
  } catch (int thrown) {
    caught = thrown;
  }
  cr_expect(caught == 42 && memory.allocations > before);
  has_reported = throws = false;
  EXPECT_REFUSED(cancelled, until_reported(has_reported, count));
}

Test(programs, take_tensors_and_numbers) {
  const Tensor x = array({1.0F, 2.0F});
  const Program scale("x * k", {"x", "k"});
  EXPECT_SHOWS(scale.run({x, 0.5}), "float32 [0.5 1. ]");
  EXPECT_SHOWS(scale.run(std::vector{x, x}), "float32 [1. 4.]");
  EXPECT_SHOWS(Program("1 + 2", {}).run({}), "int64 3");
  const Program step("v = v + 1; x + v, v", std::vector<std::string>{"x", "v"});
  const std::vector<Tensor> state = step.run_all({x, x});
  cr_assert(step.result_count() == 2 && state.size() == 2);
  step.run_all_into(state, state);
  scale.run_into({state[1], 2}, state[1]);
  EXPECT_SHOWS(state[0], "float32 [6. 9.]");
  EXPECT_SHOWS(state[1], "float32 [6. 8.]");
  EXPECT_REFUSED(bad_format, Program("x +", {"x"}));
  EXPECT_REFUSED(invalid_argument, scale.run({x}));
#define EIGHT(item) item, item, item, item, item, item, item, item
  EXPECT_REFUSED(invalid_argument, scale.run({EIGHT(x), EIGHT(1), EIGHT(1), EIGHT(1), EIGHT(1),
                                              EIGHT(1), EIGHT(1), EIGHT(1), 1}));
}

Test(memory, writing_to_a_result_allocates_nothing) {
  Counting memory;
  const Context context = memory.context();
  const Scope scope(context);
  std::vector<float> samples(64);
  const Tensor x = wrap(samples, {8, 8});
  const Tensor y = x.copy();
  const Tensor totals = zeros(float32, 8);
  const Tensor spectrum = zeros(complex64, {8, 5});
  const Tensor one = number(1);
  const Factor factor = lu(eye(float32, 8, 8));
  const Program program("x * k, sum(x, 0)", {"x", "k"});
  Rng rng(1);
  const auto process = [&] {
    rng.fill_normal(x, 0, 0.5);
    x *= 0.5;
    subtract_into(1, x, y, context);
    clip_into(y, {}, one, y);
    sum_into(y, totals, {0});
    factor.solve_into(y, x, adjoint);
    rfft_into(x, spectrum);
    program.run_all_into({x, one}, {y, totals});
    y.assign(one);
    y.to_buffer(samples);
    y.set({0, 0}, x.at<double>({x.shape()[0] - 1, 0}) + y.span<float>()[1]);
  };
  process();
  const int allocations = memory.allocations;
  const int news_before = news;
  process();
  const int news_after = news;
  cr_expect(memory.allocations == allocations && news_after == news_before);
  cr_expect(y.to_vector<float>()[0] == 2 && news > news_after);
}

Test(memory, the_failure_of_any_allocation_throws_and_leaks_nothing) {
  int failures = 0;
  for (Status status = Status::out_of_memory; status != Status::ok; ++failures) {
    Counting memory;
    memory.failing = failures;
    status = status_of([&] {
      const Context context = memory.context();
      const Watched watched([](double) {}, context);
      const Scope scope(watched);
      const Tensor x = Rng(1).uniform(float64, {3, 3}) + 3 * eye(float64, 3, 3);
      const Tensor y = where(x > 1, 1, wrap(std::vector<double>(3)))(Slice{1}, new_axis, ellipsis);
      const auto [values, indices] = top_k(concat({x, lu(x).solve(x)}), 2);
      const Csr csr = (2 * Sparse::from_dense(x)).to_csr();
      const auto results = Program("a + b, a * c", {"a", "b", "c"}).run_all({y, 1, 2});
      cr_expect(!to_string(unique_all(results[1]).counts).empty());
    });
    cr_assert(status == Status::out_of_memory || status == Status::ok);
  }
  cr_expect(failures > 30, "only %d allocations", failures);
}
