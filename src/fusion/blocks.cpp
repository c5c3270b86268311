#include "fusion/blocks.h"

#include <algorithm>
#include <bit>

#include "base/arithmetic.h"
#include "base/machine.h"
#include "fusion/runner.h"
#include "runtime/scratch.h"

namespace tensor::fusion {
namespace {

using Kind = Step::Kind;

// Large enough to hide the calls, and small enough for the next block to be prefetched whole.
constexpr int64_t kBufferBytes = 2048;

// Rows longer than a block go through a chain, whose shorter strips read the inputs more evenly.
constexpr int64_t kStripBytes = 1024;

// Enough work to hide the making of a chain, and little enough to share and to cancel.
constexpr double kNanosecondsPerChain = 5000;

// Transposing uses whole cache lines on both sides.
constexpr int64_t kTransposedRows = 32;
constexpr int64_t kTransposedBufferBytes = 8192;

// A program with very many live values gets smaller blocks, down to a few vectors.
constexpr int64_t kAllBuffersBytes = kL2Bytes / 2;
constexpr int64_t kFewestElements = 16;

// A block of fewer elements spends its time on calling kernels.
constexpr int64_t kFewestWorthACall = 64;

// From here on, calling the kernels for each row costs less than gathering several.
constexpr int64_t kLongRow = 192;

// Smaller operands are likely to be in the second-level cache, where prefetching only costs.
constexpr int64_t kUncachedBytes = kL2Bytes / 2;

}  // namespace

// Loops in which the leader stands still keep their places, which shows in the bits of a sum.
LoopPlan plan_loops(Extents shape, std::span<const View> inputs, const View& result,
                    const View& leader) {
  LoopPlan loops(shape);
  if (loops.size() < 2) return loops;
  loops.sort(leader, true);
  LoopSet seams = loops.seams(result);
  for (const View& input : inputs) seams |= loops.seams(input);
  loops.merge_but_for(seams);
  return loops;
}

LoopSet BlockLoops::spanned() const {
  const auto if_long = [](const Loop& loop) { return loop.length > 1 ? loop.bit() : 0; };
  return if_long(columns) | (!transposes && columns.length >= kLongRow ? 0 : if_long(rows));
}

BlockLoops choose_block_loops(const LoopPlan& loops, std::span<const View> inputs) {
  BlockLoops block{.rows = loops[1], .columns = loops[0]};
  if (block.columns.length < kFewestWorthACall) {
    for (size_t level = 2;
         level < loops.size() && block.columns.length * block.rows.length < kFewestWorthACall;
         ++level) {
      if (loops[level].length > block.rows.length) block.rows = loops[level];
    }
    return block;
  }
  for (const View& input : inputs) {
    if (const auto level = loops.denser_than(block.columns, input))
      return {.rows = loops[*level], .columns = block.columns, .transposes = true};
  }
  return block;
}

BlockPlan::BlockPlan(Isa isa, const LoopPlan& loops, BlockLoops block, const StepList& steps,
                     LoopSet reduced)
    : isa_(isa),
      all_(loops.all()),
      reduced_(reduced),
      steps_(steps),
      store_(isa, size_of(steps.dtype())) {
  const LoopSet both = block.rows.bit() | block.columns.bit();
  blocks_.outer = loops.among(~both);
  blocks_.rows = block.rows;
  blocks_.columns = block.columns;
  const int64_t bytes = std::min(block.transposes ? kTransposedBufferBytes : kBufferBytes,
                                 kAllBuffersBytes / static_cast<int64_t>(steps.buffers() + 1));
  const auto elements = static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::max(bytes / steps.widest_element(), kFewestElements)));
  const int64_t rows = (block.spanned() & block.rows.bit()) != 0 ? block.rows.length : 1;
  const int64_t width =
      block.transposes ? ceil_divide(elements, std::min(rows, kTransposedRows)) : elements;
  TileSize size;
  size.columns = std::min(block.columns.length, width);
  size.rows = std::min(rows, std::max<int64_t>(elements / size.columns, 1));
  buffer_bytes_ = round_up<size_t>(size.rows * size.columns * steps.widest_element(), kCacheLine);

  // Going down the rows first saves computing again for each what varies only along them.
  bool down_first = false;
  for (size_t id = 0; id < steps.all().size(); ++id) {
    const Step& step = steps.all()[id];
    if (step.kind == Kind::load) loads_.push_back(static_cast<StepId>(id));
    has_checks_ |= step.kind == Kind::check;
    if (step.kind != Kind::map) continue;
    if (step.varies == all_) ++prefetching_kernels_;
    down_first |= block.rows.length > size.rows && (step.varies & both) == block.columns.bit();
  }
  is_uncached_ = loops.iterations() >= kUncachedBytes / steps.widest_element();
  if (rows == 1 && block.columns.length > elements && !down_first && forms_chain()) {
    strip_ = std::min(size.columns, kStripBytes / steps.widest_element());
    buffer_bytes_ = round_up<size_t>(strip_ * steps.widest_element(), kCacheLine);
    const auto worth = static_cast<int64_t>(kNanosecondsPerChain / nanoseconds_per_element());
    size.columns = std::min(block.columns.length, round_up(worth + 1, strip_));
  }
  const bool is_sequential = !down_first || size.columns == block.columns.length;
  if (!is_sequential || !is_uncached_) prefetching_kernels_ = 0;
  blocks_.cut(size, down_first);
}

// Whether all that changes along a row is read where it lies or made by a kernel, the answer last.
bool BlockPlan::forms_chain() const {
  const std::span<const Step> steps = steps_.all();
  const auto is_link = [&](const Step& step) {
    return !moves(step) || step.kind == Kind::map ||
           (step.kind == Kind::load && blocks_.columns.step(*step.source) == size_of(step.dtype));
  };
  return !has_checks_ && steps_.answer() + 1U == steps.size() && steps.back().kind == Kind::map &&
         moves(steps.back()) && std::all_of(steps.begin(), steps.end(), is_link);
}

kernels::StreamKernel BlockPlan::stream_for(const View& result) const {
  if (strip_ == 0 || !is_uncached_ || blocks_.columns.step(result) != result.element_size())
    return nullptr;
  SmallVector<const View*, kMostInputs> inputs;
  for (const StepId id : loads_) inputs.push_back(steps_.all()[id].source);
  return choose_stream(isa_, inputs, result,
                       static_cast<double>(result.size()) * nanoseconds_per_element());
}

size_t BlockPlan::workspace_bytes() const {
  return steps_.buffers() * buffer_bytes_ + steps_.all().size() * sizeof(BlockRunner::Slot) +
         (strip_ == 0 ? 0 : (steps_.all().size() + 1) * sizeof(Link));
}

void BlockPlan::check(Context& context) const {
  if (!has_checks_) return;
  const Unreported unreported(context);
  const Scratch scratch(context.heap(), workspace_bytes());
  BlockRunner runner(*this, scratch.of());
  context.parallel_for({blocks_.count(), 1}, [&](Range blocks, int /*worker*/) {
    for (TileCursor<> at(blocks_, blocks); at.left() > 0; at.advance()) runner.check(at);
  });
}

void BlockPlan::write(Context& context, const View& result) const {
  const Split split = context.split(blocks_.count(),
                                    static_cast<double>(result.size()) * nanoseconds_per_element());
  const Scratch scratch(context.heap(), workspace_bytes(), split.workers);
  const kernels::StreamKernel stream = stream_for(result);
  const Tile first = blocks_.first_tile(result);
  context.parallel_for(split, [&](Range blocks, int worker) {
    BlockRunner runner(*this, scratch.of(worker));
    NonTemporalWriter writer(stream);
    for (TileCursor<> at(blocks_, blocks); at.left() > 0; at.advance())
      runner.write(at, at.tile(result, first), stream != nullptr ? &writer : nullptr);
  });
}

void BlockPlan::compute(const LeafPlace& place, TileSize size, const Tile& target,
                        std::byte* workspace) const {
  const bool rows_are_results = (reduced_ & blocks_.columns.bit()) != 0;
  Tiling leaf;
  leaf.rows = blocks_.rows;
  leaf.columns = blocks_.columns;
  leaf.rows.length = rows_are_results ? size.rows : size.columns;
  leaf.columns.length = rows_are_results ? size.columns : size.rows;
  leaf.cut(blocks_.size(), blocks_.goes_down_first());
  const Tile whole = rows_are_results ? target : target.transposed();
  BlockRunner runner(*this, workspace, &place);
  for (TileCursor<> at(leaf, leaf.all()); at.left() > 0; at.advance())
    runner.write(at, whole.corner(at.row(), at.column()));
}

}  // namespace tensor::fusion
