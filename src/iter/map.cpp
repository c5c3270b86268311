#include "iter/map.h"

#include <algorithm>
#include <array>

#include "iter/boxes.h"
#include "iter/chain.h"
#include "iter/crossing.h"
#include "iter/pace.h"
#include "iter/staging.h"
#include "iter/tiling.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr size_t kMaxInputs = kernels::kMaxMapInputs;
static_assert(kMaxInputs < kMaxOperands);

using Sources = std::array<const std::byte*, kMaxInputs>;

// Most small calls are one run that needs no plan, and planning would double their cost.
bool try_as_one_run(const MapRecipe& recipe, std::span<const View* const> inputs,
                    const View& result, int64_t size) {
  if (result.dtype != recipe.gives || result.dtype != recipe.rounds_to || !result.is_contiguous()) {
    return false;
  }
  Sources sources{};
  size_t singles = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const View& input = *inputs[i];
    const int64_t input_size = input.size();
    const bool whole = input_size == size && input.is_contiguous();
    if (input.dtype != recipe.takes_at(i) || (!whole && input_size != 1)) return false;
    if (!whole) singles |= size_t{1} << i;
    sources[i] = input.data;
  }
  if (recipe.kernels[singles] == nullptr) return false;
  recipe.kernels[singles](sources.data(), result.data, size);
  return true;
}

class MapPlan {
 public:
  MapPlan(Isa isa, const MapRecipe& recipe, std::span<const View* const> operands,
          kernels::StreamKernel stream)
      : tiling_(operands, widest_element(recipe, operands)),
        crossing_(isa, recipe, operands, tiling_.loops()),
        outlet_(isa, tiling_.loops(), 0, recipe.gives, recipe.rounds_to, operands[0]->dtype),
        inputs_(operands.size() - 1),
        buffered_(outlet_.uses_buffers()),
        answer_size_(size_of(recipe.gives)) {
    if (crossing_.applies()) {
      tiling_.cut_to(crossing_.tile());
      return;
    }
    size_t singles = 0;
    for (size_t i = 0; i < inputs_; ++i) {
      const size_t variant = singles | size_t{1} << i;
      inlets_[i] = Inlet(isa, tiling_.loops(), i + 1, operands[i + 1]->dtype, recipe.takes_at(i),
                         recipe.kernels[variant] != nullptr);
      if (inlets_[i].is_single()) singles = variant;
      input_sizes_[i] = inlets_[i].is_single() ? 0 : size_of(recipe.takes_at(i));
      buffered_ |= inlets_[i].uses_buffers();
    }
    kernel_ = recipe.kernels[singles];
    tiling_.cut(buffered_);
    if (!outlet_.uses_buffers() && tiling_.has_long_runs()) stream_ = stream;
  }

  int64_t tile_count() const { return tiling_.tile_count(); }
  size_t scratch_bytes() const { return 2 * (inputs_ + 1) * buffer_bytes(); }

  void run(Range tiles, std::byte* scratch) const {
    if (crossing_.applies()) {
      return tiling_.for_each(
          tiles, [&](const Corners& corners, TileSize size) { crossing_.run(corners, size); });
    }
    const size_t spacing = buffer_bytes();
    const auto buffers = [&](size_t operand) {
      return Buffers{scratch + operand * spacing, scratch + (inputs_ + 1 + operand) * spacing};
    };
    // An input that is broadcast over consecutive tiles is fetched once.
    Corners fetched{};
    TileSize fetched_size{0, 0};
    std::array<Starts, kMaxInputs> sources{};
    Streamer streamer(stream_);

    tiling_.for_each(tiles, [&](const Corners& corners, TileSize size) {
      for (size_t i = 0; i < inputs_; ++i) {
        if (corners[i + 1] == fetched[i + 1] && size == fetched_size) continue;
        sources[i] = inlets_[i].fetch(corners[i + 1], size, buffers(i + 1));
      }
      fetched = corners;
      fetched_size = size;

      const Starts target = outlet_.target(corners[0], size, buffers(0));
      const Runs runs = runs_of(tiling_.loops(), size);
      for (int64_t run = 0; run < runs.count; ++run) {
        const Sources starts{sources[0][run], sources[1][run], sources[2][run]};
        if (stream_ == nullptr) {
          kernel_(starts.data(), target[run], runs.length);
        } else {
          stream_run(starts, target[run], runs.length, streamer);
        }
      }
      outlet_.deliver(corners[0], size, buffers(0));
    });
  }

 private:
  static int64_t widest_element(const MapRecipe& recipe, std::span<const View* const> operands) {
    int64_t widest = std::max(size_of(recipe.takes), size_of(recipe.gives));
    for (const View* operand : operands) widest = std::max(widest, operand->element_size());
    return widest;
  }

  void stream_run(const Sources& starts, std::byte* target, int64_t length,
                  Streamer& streamer) const {
    SmallVector<Link, kMaxOperands> links;
    for (size_t i = 0; i < inputs_; ++i) {
      if (inlets_[i].is_single() || inlets_[i].uses_buffers()) continue;
      links.push_back(Link::prefetching(starts[i], input_sizes_[i]));
    }
    links.push_back({kernel_, starts, input_sizes_, target, answer_size_});
    run_chain(links, length, Streamer::kLongestStrip / tiling_.element_size(), &streamer);
  }

  size_t buffer_bytes() const {
    return buffered_ ? round_up(static_cast<size_t>(tiling_.tile_bytes()), kCacheLine) : 0;
  }

  Tiling tiling_;
  Crossing crossing_;
  Outlet outlet_;
  std::array<Inlet, kMaxInputs> inlets_;
  size_t inputs_;
  bool buffered_;
  kernels::MapKernel kernel_ = nullptr;
  kernels::StreamKernel stream_ = nullptr;
  std::array<int64_t, kMaxInputs> input_sizes_{};  // 0 for a single value
  int64_t answer_size_;
};

// Kept apart so that small calls do not pay for its large stack frame.
[[gnu::noinline]] void map_by_tiles(Context& context, const MapRecipe& recipe,
                                    std::span<const View* const> inputs, const View& result,
                                    double nanoseconds, kernels::StreamKernel stream) {
  SmallVector<const View*, kMaxOperands> operands{&result};
  operands.append(inputs);
  const MapPlan plan(context.isa(), recipe, operands, stream);
  const Split split = context.split(plan.tile_count(), nanoseconds);
  const Scratch scratch(context.heap(), plan.scratch_bytes(), split.workers);
  context.parallel_for(split,
                       [&](Range tiles, int worker) { plan.run(tiles, scratch.of(worker)); });
}

// On one thread, so that the error names the first value that has no answer.
[[gnu::noinline]] void run_check(Context& context, const MapRecipe& recipe, const View& input) {
  const Layout layout = stored_part(input);
  const View stored = layout;
  if (stored.size() <= kStretchElements) return recipe.check(context.isa(), stored);
  const Unreported light_pass(context);
  for_each_stretch(context, stored.size(), 0, [&](Range positions) {
    for_each_box(stored, positions,
                 [&](const View& box, int64_t /*first*/) { recipe.check(context.isa(), box); });
  });
}

}  // namespace

void map_elements(Context& context, const MapRecipe& recipe, std::span<const View* const> inputs,
                  const View& result) {
  const int64_t size = result.size();
  if (size == 0) return;
  if (recipe.check != nullptr) run_check(context, recipe, *inputs.back());
  const double nanoseconds = static_cast<double>(size) *
                             static_cast<double>(size_of(recipe.takes)) *
                             recipe.nanoseconds_per_byte;
  const bool is_long = size > kStretchElements;
  const kernels::StreamKernel stream =
      is_long ? choose_stream(context.isa(), inputs, result, nanoseconds) : nullptr;
  const bool is_cut = stream != nullptr || (is_long && context.is_watched()) ||
                      context.split(size, nanoseconds).workers > 1;
  if (is_cut || !try_as_one_run(recipe, inputs, result, size)) {
    map_by_tiles(context, recipe, inputs, result, nanoseconds, stream);
  }
}

}  // namespace tensor
