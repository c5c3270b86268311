#include "iter/map.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/machine.h"
#include "iter/boxes.h"
#include "iter/chain.h"
#include "iter/fused_transpose.h"
#include "iter/map_tiling.h"
#include "iter/pace.h"
#include "kernels/broadcast.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr size_t kMaxInputs = kernels::kMaxMapInputs;
constexpr size_t kMaxOperands = kMaxInputs + 1;  // the result comes first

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
        transpose_(isa, recipe, operands, tiling_),
        input_count_(operands.size() - 1),
        answer_size_(size_of(recipe.gives)) {
    if (transpose_.applies()) return;
    std::ranges::copy(operands, operands_.begin());
    const View& result = *operands[0];
    const bool is_strided = tiling_.even_step(result) != result.element_size();
    unpacks_ = is_strided || result.dtype != recipe.gives || recipe.rounds_to != recipe.gives;
    scatters_ = is_strided && tiling_.is_flat();
    if (unpacks_) unpacker_ = Unpacker(isa, recipe.gives, recipe.rounds_to, result.dtype);
    bool buffered = unpacks_;
    joins_ = !unpacks_;
    size_t singles = 0;
    for (size_t i = 0; i < input_count_; ++i) {
      const View& x = *operands[i + 1];
      const std::optional<int64_t> step = tiling_.even_step(x);
      const size_t variant = singles | size_t{1} << i;
      Input& input = inputs_[i];
      input.is_single = step == 0 && recipe.kernels[variant] != nullptr;
      input.is_strided = !input.is_single && step != x.element_size();
      input.is_packed = input.is_strided || x.dtype != recipe.takes_at(i);
      if (input.is_packed) input.mover = Mover(isa, x.dtype, recipe.takes_at(i));
      if (input.is_single) singles = variant;
      input_sizes_[i] = input.is_single ? 0 : size_of(recipe.takes_at(i));
      buffered |= input.is_packed;
      joins_ &= !input.is_packed || (tiling_.is_flat() && tiling_.rows.step(x) == 0);
    }
    kernel_ = recipe.kernels[singles];
    tiling_.cut_for(buffered);
    const auto [runs, length] = tiling_.runs(tiling_.size());
    if (buffered)
      buffer_bytes_ = round_up<size_t>(runs * length * tiling_.element_size(), kCacheLine);
    if (!unpacks_ && tiling_.has_long_runs()) stream_ = stream;
    if (stream_ == nullptr && input_count_ == 2 && recipe.first_takes == recipe.takes)
      plan_broadcast(kernels::broadcast_kernel(isa, recipe.operation, recipe.takes, singles));
  }

  int64_t tile_count() const { return tiling_.count(); }
  size_t scratch_bytes() const {
    return (2 * (input_count_ + 1) + (scatters_ ? 1 : 0)) * buffer_bytes_;
  }

  void run(Range tiles, std::byte* scratch) const {
    if (transpose_.applies()) return transpose_.run(tiling_, tiles);
    const auto buffers = [&](size_t operand) {
      return Buffers{scratch + operand * buffer_bytes_,
                     scratch + (input_count_ + 1 + operand) * buffer_bytes_};
    };
    std::byte* unscattered = scratch + 2 * (input_count_ + 1) * buffer_bytes_;
    // An input that is broadcast over consecutive tiles is packed once.
    Sources packed_from{};
    TileSize packed_size{0, 0};
    std::array<Tile, kMaxInputs> sources{};
    NonTemporalWriter writer(stream_);

    for (TileCursor<kMaxOperands> at(tiling_, tiles, operands_); at.left() > 0;) {
      const TileSize size = at.size();
      for (size_t i = 0; i < input_count_; ++i) {
        const Tile tile = at[i + 1];
        if (!inputs_[i].is_packed) {
          sources[i] = {tile.start, tile.row_step};
        } else if (std::exchange(packed_from[i], tile.start) != tile.start || size != packed_size) {
          sources[i] = pack(i, tile, size, buffers(i + 1));
        }
      }
      packed_size = size;

      const TileSize runs = tiling_.runs(size);
      const Tile result = tiling_.is_flat() ? Tile{scatters_ ? unscattered : at[0].start, 0,
                                                   operands_[0]->element_size()}
                                            : at[0];
      const Tile target = unpacks_ ? unpacker_.target(result, runs, buffers(0)) : result;
      if (joins_) {
        compute_joined(at, sources, target, writer);
        continue;
      }
      compute(sources, target, runs, writer);
      if (unpacks_) unpacker_.unpack(result, runs, buffers(0));
      if (scatters_) {
        for_each_plane(*operands_[0], at[0], unscattered, size,
                       [&](const Tile& own, const Tile& image) {
                         unpacker_.result_copier()(image, own, size.rows, size.columns);
                       });
      }
      at.advance();
    }
  }

 private:
  struct Input {
    bool is_single;  // whether the kernel takes one value in place of a run of equal ones
    bool is_strided;
    bool is_packed;  // if not, it is read where it lies, and has no mover
    Mover mover;
  };

  static int64_t widest_element(const MapRecipe& recipe, std::span<const View* const> operands) {
    int64_t widest = std::max(size_of(recipe.takes), size_of(recipe.gives));
    for (const View* operand : operands) widest = std::max(widest, operand->element_size());
    return widest;
  }

  // One long run is the ordinary kernel's best case.
  void plan_broadcast(kernels::BroadcastKernel kernel) {
    if (tiling_.rows.length == 1) return;
    broadcast_ = kernel;
    if (operands_[0]->size() * answer_size_ < kL2Bytes) return;
    for (size_t i = input_count_; i-- > 0;) {
      const bool streams = !inputs_[i].is_packed && tiling_.rows.step(*operands_[i + 1]) != 0;
      if (!inputs_[i].is_single && (streams || !streamed_input_)) streamed_input_ = i;
    }
  }

  void compute(const std::array<Tile, kMaxInputs>& sources, const Tile& target, TileSize runs,
               NonTemporalWriter& writer) const {
    if (broadcast_ != nullptr &&
        runs.columns * answer_size_ >= kernels::kShortestBroadcastRowBytes) {
      const Tile* streamed = streamed_input_ ? &sources[*streamed_input_] : nullptr;
      return broadcast_({sources[0], sources[1], target, streamed}, runs.rows, runs.columns);
    }
    for (int64_t run = 0; run < runs.rows; ++run) {
      const Sources starts{sources[0].at(run, 0), sources[1].at(run, 0), sources[2].at(run, 0)};
      if (stream_ == nullptr) {
        kernel_(starts.data(), target.at(run, 0), runs.columns);
      } else {
        stream_run(starts, target.at(run, 0), runs.columns, writer);
      }
    }
  }

  // Takes this tile with all those that carry on down its rows, and leaves the cursor after them.
  // Memory would stand idle between tiles, while the cursor waited for the last answers' stores.
  void compute_joined(TileCursor<kMaxOperands>& at, std::array<Tile, kMaxInputs> sources,
                      Tile target, NonTemporalWriter& writer) const {
    const TileSize size = at.size();
    std::array<Tile, kMaxOperands> first{};
    for (size_t i = 0; i <= input_count_; ++i) first[i] = at[i];
    const auto follows = [&](int64_t tiles) {
      for (size_t i = 0; i <= input_count_; ++i) {
        if (at[i].start - first[i].start != tiles * size.rows * first[i].row_step) return false;
      }
      return at.size() == size;
    };
    int64_t tiles = 1;
    for (at.advance(); at.left() > 0 && follows(tiles); at.advance()) ++tiles;
    if (tiling_.is_flat()) {
      target.row_step = size.rows * first[0].row_step;
      for (size_t i = 0; i < input_count_; ++i)
        sources[i].row_step = size.rows * first[i + 1].row_step;
    }
    const TileSize runs = tiling_.runs(size);
    compute(sources, target, {tiles * runs.rows, runs.columns}, writer);
  }

  // Calls copy(a plane of x's flat tile, that plane in the tile's row-major `image`).
  template <class Copy>
  void for_each_plane(const View& x, const Tile& tile, std::byte* image, TileSize size,
                      const Copy& copy) const {
    const int64_t planes = tiling_.planes().iterations();
    const int64_t plane_step = size.columns * x.element_size();
    Cursor<1> cursor(tiling_.planes(), 0, {&x});
    for (int64_t plane = 0; plane < planes; ++plane, cursor.advance()) {
      copy(Tile{tile.start + cursor.offset(0), tile.row_step, tile.column_step},
           Tile{image + plane * plane_step, planes * plane_step, x.element_size()});
    }
  }

  Tile pack(size_t index, Tile tile, TileSize size, Buffers buffers) const {
    const Input& input = inputs_[index];
    TileSize runs = tiling_.runs(size);
    if (input.is_single) runs.columns = 1;
    if (tiling_.is_flat() && input.is_strided) {
      for_each_plane(*operands_[index + 1], tile, buffers.spare, size,
                     [&](const Tile& own, const Tile& image) {
                       input.mover.source_copier()(own, image, size.rows, size.columns);
                     });
      tile.start = buffers.spare;
    }
    if (tiling_.is_flat()) tile.column_step = input.mover.source_size();
    return input.mover.pack(tile, runs, buffers);
  }

  void stream_run(const Sources& starts, std::byte* target, int64_t length,
                  NonTemporalWriter& writer) const {
    SmallVector<Link, kMaxOperands> links;
    for (size_t i = 0; i < input_count_; ++i) {
      if (inputs_[i].is_single || inputs_[i].is_packed) continue;
      links.push_back(Link::prefetching(starts[i], input_sizes_[i]));
    }
    links.push_back({kernel_, starts, input_sizes_, target, answer_size_});
    run_chain(links, length, NonTemporalWriter::kLongestStrip / tiling_.element_size(), &writer);
  }

  MapTiling tiling_;
  FusedTranspose transpose_;
  Unpacker unpacker_;
  std::array<const View*, kMaxOperands> operands_{};
  std::array<Input, kMaxInputs> inputs_;
  size_t input_count_;
  bool unpacks_ = false;
  bool joins_ = false;     // whether consecutive tiles need no buffer but the same ones
  bool scatters_ = false;  // whether a flat tile's answers must be copied out plane by plane
  size_t buffer_bytes_ = 0;
  kernels::MapKernel kernel_ = nullptr;
  kernels::BroadcastKernel broadcast_ = nullptr;
  std::optional<size_t> streamed_input_;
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
