// What is planned, and how often.

#include <thread>

#include "fusion/program.h"
#include "fusion/support.h"
#include "support/counting_allocator.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;
namespace fusion = tensor::fusion;

namespace {

uint32_t plans_made(const tsr_program* program) {
  return reinterpret_cast<const tensor::Program*>(program)->plans().offers();
}

// Calls look(plan) on the plan of a run that makes its results.
template <class Look>
void with_plan(const char* source, const Inputs& inputs, const Look& look) {
  const fusion::Graph graph(tensor::Context::default_context().heap(), source, Names{"x", "y"});
  const tensor::Tensors tensors(reinterpret_cast<const tensor::Tensor* const*>(inputs.data()), 2);
  std::vector<tensor::View> operands(most_operands(graph));
  std::ranges::transform(tensors, operands.begin(), [](const tensor::View* x) { return *x; });
  std::vector<std::max_align_t> memory(most_plan_bytes(graph) / sizeof(std::max_align_t));
  fusion::Arena arena(std::as_writable_bytes(std::span(memory)));
  look(make_plan(arena, graph, {tensor::best_isa(), tensors, {}}, operands));
}

}  // namespace

Test(plans, what_a_row_or_column_alone_decides_is_not_computed_for_each_element) {
  with_plan("exp(x) + sin(y) * log(2)", {zeros(TSR_FLOAT64, {500, 1}), zeros(TSR_FLOAT64, {20})},
            [](const fusion::Plan& plan) {
              std::vector<tensor::LoopSet> kernels;
              for (const fusion::Step& step : plan.stages[0].pass()->steps()) {
                if (step.kind == fusion::Step::Kind::map) kernels.push_back(step.varies);
              }
              cr_assert(kernels == std::vector<tensor::LoopSet>({0b10, 0b01, 0b01, 0b11}));
            });
}

Test(plans, a_costly_value_is_kept_for_the_passes_that_share_it_and_a_cheap_one_is_not) {
  const Tensor x = zeros(TSR_FLOAT32, {100, 100});
  with_plan("a = exp(x); a / sum(a)", {x, x},
            [](const fusion::Plan& plan) { cr_assert_eq(plan.stages.size(), 3); });
  with_plan("a = x - y; a / sum(a)", {x, x},
            [](const fusion::Plan& plan) { cr_assert_eq(plan.stages.size(), 2); });
}

Test(plans, the_same_layouts_are_planned_once_whatever_their_values) {
  const Program program = compiled("x * (y + 1) - mean(x)");
  const Tensor result = zeros(TSR_FLOAT32, {3});
  for (const float k : {1.0F, 2.0F, 5.0F}) {
    ok(run_into(program, {vector_of<float>({k, 0, -k}), number(double{k})}, result));
    expect_same(result, vector_of<float>({k * (k + 1), 0, -k * (k + 1)}));
    run(program, {counting({4, 5}), counting({5})});
  }
  cr_assert_eq(plans_made(program), 2);
}

Test(plans, a_warmed_up_context_allocates_nothing_when_plans_are_replaced) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Program program = compiled("x * x + y");
  std::vector<Tensor> xs;
  for (int64_t length = 2; length < 40; ++length) xs.push_back(zeros(TSR_FLOAT32, {length}));
  // The context's first run finds a plan that another made.
  ok(run_into(program, {xs[0], xs[0]}, xs[0]));
  ok(run_into(program, {xs[0], xs[0]}, xs[0], context));
  cr_assert_eq(allocator.allocations_in([&] {
    for (const Tensor& x : xs) ok(run_into(program, {x, x}, x, context));
  }),
               0);
  cr_assert_eq(plans_made(program), xs.size());
}

Test(plans, threads_may_replace_plans_that_others_use) {
  const Program program = compiled("sum(x * y + x) + 1");
  std::array<std::jthread, 4> threads;
  for (int64_t y = 0; y < 4; ++y) {
    threads[y] = std::jthread([&, y] {
      for (int64_t round = 0; round < 2000; ++round) {
        const int64_t n = 2 + round / 3 % 13;
        const Tensor total = run(program, {counting<int64_t>({n}), number(y)});
        cr_assert_eq(values_of<int64_t>(total)[0], n * (n - 1) / 2 * (y + 1) + 1);
      }
    });
  }
}

Test(plans, literals_that_many_passes_share_take_no_memory) {
  std::string source = "c = 1";
  for (int i = 0; i < 700; ++i) source += " + 1";
  source += "; 0";
  for (int i = 0; i < 60; ++i) source += " + sum(x * c + " + std::to_string(i) + ")";
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor x = vector_of<double>({1, 2});
  const Tensor result = zeros(TSR_FLOAT64, {});
  cr_assert_lt(allocator.peak_bytes_in(
                   [&] { ok(run_into(compiled(source, {"x"}, context), {x}, result, context)); }),
               3'000'000);
  cr_assert_eq(values_of<double>(result)[0], 60 * 3 * 701 + 59 * 60);
}
