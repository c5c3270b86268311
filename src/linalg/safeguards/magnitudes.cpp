#include "linalg/safeguards/magnitudes.h"

#include <array>

#include "iter/plan.h"

namespace tensor::linalg {
namespace {

bool suits_kernel(DType dtype, int64_t step) {
  return dtype >= DType::float32 && std::abs(step) == size_of(dtype);
}

// NOLINTBEGIN(misc-no-recursion): a part is too short to be parted again
[[gnu::noinline]] Magnitudes magnitudes_in_parts(const Context& context, DType dtype,
                                                 const std::byte* start, int64_t step,
                                                 int64_t count) {
  Magnitudes found;
  for (int64_t first = 0; first < count; first += kCheckedElements) {
    if (first > 0) context.checkpoint();
    found.include(magnitudes_of(context, dtype, start + first * step, step,
                                std::min(kCheckedElements, count - first)));
  }
  return found;
}

}  // namespace

Magnitudes magnitudes_of(const Context& context, DType dtype, const std::byte* start, int64_t step,
                         int64_t count) {
  static constexpr auto kOneByOne = []<size_t... Index>(std::index_sequence<Index...>) {
    return std::array{&magnitudes_one_by_one<std::tuple_element_t<Index, ElementTypes>>...};
  }
  (std::make_index_sequence<kDTypes.size()>());
  if (count < kernels::kFewestMagnitudes) return kOneByOne[index_of(dtype)](start, step, count);
  if (count > 2 * kCheckedElements) return magnitudes_in_parts(context, dtype, start, step, count);
  if (!suits_kernel(dtype, step)) return kOneByOne[index_of(dtype)](start, step, count);
  return kernels::magnitudes_kernel(context.isa(), dtype)(
      step > 0 ? start : start + (count - 1) * step, count, 1, 0);
}

// NOLINTEND(misc-no-recursion)

Magnitudes magnitudes_of(const Context& context, const View& x) {
  const Unreported light_pass(context);
  LoopPlan loops(x.shape);
  loops.simplify(x);
  const std::byte* start = x.data + loops.origin(x);
  const auto run = loops.take(loops[0].length < kernels::kFewestMagnitudes ? loops.longest() : 0);
  const int64_t step = run.step(x);
  // Calling the kernel would cost more than a short run does, so it takes many together.
  const bool together = run.length >= kernels::kFewestMagnitudes &&
                        run.length <= kCheckedElements && suits_kernel(x.dtype, step);
  const auto runs = together ? loops.take(0) : Loop::once();
  const int64_t each = ceil_divide(kCheckedElements, run.length);
  Magnitudes found;
  Cursor<> cursor(loops, 0);
  for (int64_t left = loops.iterations(), unreported = 0; left > 0; --left, cursor.advance()) {
    const std::byte* first = start + cursor.offset(x);
    for_each_part(context, runs.length, each, [&](Range part) {
      found.include(
          together ? kernels::magnitudes_kernel(context.isa(), x.dtype)(
                         first + part.begin * runs.step(x), run.length, part.size(), runs.step(x))
                   : magnitudes_of(context, x.dtype, first, step, run.length));
    });
    unreported += run.length * runs.length;
    if (unreported < kCheckedElements) continue;
    context.checkpoint();
    unreported = 0;
  }
  return found;
}

}  // namespace tensor::linalg
