#include "fusion/blocks.h"

#include <algorithm>
#include <bit>

#include "base/arithmetic.h"
#include "base/machine.h"
#include "fusion/prefetcher.h"

namespace tensor::fusion {
namespace {

using Kind = Step::Kind;
using kernels::Tile;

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
constexpr int64_t kAllBuffersBytes = int64_t{256} << 10;
constexpr int64_t kFewestElements = 16;

// From here on, calling the kernels for each row costs less than gathering several.
constexpr int64_t kLongRow = 192;

// Smaller operands are likely to be in the second-level cache, where prefetching only costs.
constexpr int64_t kUncachedBytes = kL2Bytes / 2;

LoopSet only(size_t loop) { return LoopSet{1} << loop; }

bool is_packed(const Tile& tile, TileSize size, int64_t element_size) {
  return (size.columns == 1 || tile.column_step == element_size) &&
         (size.rows == 1 || tile.row_step == size.columns * element_size);
}

}  // namespace

LoopSet spanned_by(const Loops& loops, BlockLoops block) {
  const bool by_row = !block.transposes && loops.length(block.columns) >= kLongRow;
  return (only(block.columns) | (by_row ? 0 : only(block.rows))) & loops.all();
}

BlockPlan::BlockPlan(Isa isa, const Loops& loops, BlockLoops block, const StepList& steps)
    : isa_(isa),
      loops_(loops),
      block_(block),
      steps_(steps),
      store_(kernels::copy_kernel(isa, size_of(steps.dtype()))) {
  const int64_t bytes = std::min(block.transposes ? kTransposedBufferBytes : kBufferBytes,
                                 kAllBuffersBytes / static_cast<int64_t>(steps.buffers() + 1));
  const auto elements = static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::max(bytes / steps.widest_element(), kFewestElements)));
  const int64_t rows =
      (spanned_by(loops, block) & only(block.rows)) != 0 ? loops.length(block.rows) : 1;
  const int64_t width =
      block.transposes ? ceil_divide(elements, std::min(rows, kTransposedRows)) : elements;
  size_.columns = std::min(loops.length(block.columns), width);
  size_.rows = std::min(rows, std::max<int64_t>(elements / size_.columns, 1));
  buffer_bytes_ = round_up<size_t>(size_.rows * size_.columns * steps.widest_element(), kCacheLine);

  for (size_t id = 0; id < steps.all().size(); ++id) {
    const Step& step = steps.all()[id];
    if (step.kind == Kind::load) loads_.push_back(static_cast<StepId>(id));
    has_checks_ |= step.kind == Kind::check;
    if (step.kind != Kind::map) continue;
    if (step.varies == loops.all()) ++prefetching_kernels_;
    goes_down_first_ |=
        loops.length(block.rows) > size_.rows &&
        (step.varies & (only(block.rows) | only(block.columns))) == only(block.columns);
  }
  is_uncached_ = loops.size() * steps.widest_element() >= kUncachedBytes;
  if (rows == 1 && loops.length(block.columns) > elements && forms_chain()) {
    strip_ = std::min(size_.columns, kStripBytes / steps.widest_element());
    buffer_bytes_ = round_up<size_t>(strip_ * steps.widest_element(), kCacheLine);
    const auto worth = static_cast<int64_t>(kNanosecondsPerChain / nanoseconds_per_element());
    size_.columns = std::min(loops.length(block.columns), round_up(worth + 1, strip_));
  }
  const bool is_sequential = !goes_down_first_ || size_.columns == loops.length(block.columns);
  if (!is_sequential || !is_uncached_) prefetching_kernels_ = 0;
}

bool BlockPlan::moves(const Step& step) const { return (step.varies & only(block_.columns)) != 0; }

// Whether all that changes along a row is read where it lies or made by a kernel, the answer last.
bool BlockPlan::forms_chain() const {
  const std::span<const Step> steps = steps_.all();
  const auto is_link = [&](const Step& step) {
    return !moves(step) || step.kind == Kind::map ||
           (step.kind == Kind::load && loops_.stride(*step.source, block_.columns) == 1);
  };
  return !goes_down_first_ && !has_checks_ && steps_.answer() + 1U == steps.size() &&
         steps.back().kind == Kind::map && moves(steps.back()) &&
         std::all_of(steps.begin(), steps.end(), is_link);
}

kernels::StreamKernel BlockPlan::stream_for(const View& result) const {
  if (strip_ == 0 || !is_uncached_ || loops_.stride(result, block_.columns) != 1) return nullptr;
  SmallVector<const View*, kMostInputs> inputs;
  for (const StepId id : loads_) inputs.push_back(steps_.all()[id].source);
  return choose_stream(isa_, inputs, result,
                       static_cast<double>(loops_.size()) * nanoseconds_per_element());
}

size_t BlockPlan::workspace_bytes() const {
  return steps_.buffers() * buffer_bytes_ + steps_.all().size() * sizeof(BlockRunner::Slot) +
         (strip_ == 0 ? 0 : (steps_.all().size() + 1) * sizeof(Link));
}

Tile BlockPlan::tile_in(const View& operand, const PerLoop& position) const {
  const int64_t element = operand.element_size();
  int64_t offset = 0;
  for (size_t loop = 0; loop < loops_.count(); ++loop) {
    offset += position[loop] * loops_.stride(operand, loop);
  }
  return {operand.data + offset * element, loops_.stride(operand, block_.rows) * element,
          loops_.stride(operand, block_.columns) * element};
}

BlockRunner::BlockRunner(const BlockPlan& plan, std::byte* workspace)
    : plan_(plan),
      steps_(plan.steps_.all()),
      slots_(reinterpret_cast<Slot*>(workspace + plan.steps_.buffers() * plan.buffer_bytes_)),
      links_(reinterpret_cast<Link*>(slots_ + steps_.size())) {
  for (size_t id = 0; id < steps_.size(); ++id) {
    Slot& slot = slots_[id];
    slot.single = steps_[id].constant.bytes;
    slot.value = slot.buffer = steps_[id].spans == 0
                                   ? slot.single.data()
                                   : workspace + steps_[id].buffer * plan.buffer_bytes_;
  }
}

void BlockRunner::write(const PerLoop& position, TileSize size, const Tile& target,
                        Streamer* streamer) {
  const StepId answer = plan_.steps_.answer();
  const Step& last = steps_[answer];
  if (plan_.strip_ != 0) return write_row(position, size.columns, target, streamer);
  // Only the very last kernel may write there, since an input can be the result itself.
  const bool is_direct = last.kind == Kind::map && answer + 1U == steps_.size() &&
                         last.spans != 0 && last.varies == plan_.loops_.all() &&
                         is_packed(target, size, size_of(last.dtype));
  run<Pass::all>(position, size, is_direct ? target.start : nullptr);
  if (slots_[answer].value != target.start) {
    plan_.store_(tile_of(answer), target, size.rows, size.columns);
  }
}

void BlockRunner::check(const PerLoop& position, TileSize size) {
  run<Pass::checking>(position, size, nullptr);
}

void BlockRunner::write_row(const PerLoop& position, int64_t length, const Tile& target,
                            Streamer* streamer) {
  run<Pass::before_chain>(position, {1, std::min(length, plan_.strip_)}, nullptr);
  const int64_t answer_size = size_of(steps_.back().dtype);
  if (target.column_step == answer_size) {
    const int64_t strip =
        streamer == nullptr
            ? plan_.strip_
            : std::min(plan_.strip_, Streamer::kLongestStrip / plan_.steps_.widest_element());
    return run_chain(link_steps(position, target.start, streamer == nullptr), length, strip,
                     streamer);
  }
  PerLoop start = position;
  std::byte* buffer = slots_[steps_.size() - 1].buffer;
  for (int64_t done = 0; done < length; done += plan_.strip_) {
    const int64_t count = std::min(plan_.strip_, length - done);
    start[plan_.block_.columns] = position[plan_.block_.columns] + done;
    run_chain(link_steps(start, buffer, false), count, count, nullptr);
    plan_.store_({buffer, 0, answer_size}, target.corner(0, done), 1, count);
  }
}

std::span<const Link> BlockRunner::link_steps(const PerLoop& position, std::byte* answers,
                                              bool prefetches_answers) {
  size_t count = 0;
  const auto prefetch = [&](const std::byte* run, const Step& step) {
    if (plan_.is_uncached_ && step.varies == plan_.loops_.all())
      links_[count++] = Link::prefetching(run, size_of(step.dtype));
  };
  for (size_t id = 0; id < steps_.size(); ++id) {
    const Step& step = steps_[id];
    if (!plan_.moves(step)) continue;
    if (step.kind == Kind::load) {
      slots_[id].value = plan_.tile_in(*step.source, position).start;
      prefetch(slots_[id].value, step);
      continue;
    }
    const bool is_last = id + 1 == steps_.size();
    if (is_last && prefetches_answers) prefetch(answers, step);
    Link& link = links_[count++] = {.kernel = step.map,
                                    .result = is_last ? answers : slots_[id].buffer,
                                    .result_size = is_last ? size_of(step.dtype) : 0};
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      const Step& input = steps_[step.inputs[i]];
      link.inputs[i] = slots_[step.inputs[i]].value;
      if (input.kind == Kind::load && plan_.moves(input))
        link.input_sizes[i] = size_of(input.dtype);
    }
  }
  return {links_, count};
}

template <BlockRunner::Pass kPass>
void BlockRunner::run(const PerLoop& position, TileSize size, std::byte* answer) {
  const bool resized = size != std::exchange(size_, size);
  LoopSet moved = 0;
  for (size_t loop = 0; loop < plan_.loops_.count(); ++loop) {
    if (position[loop] != std::exchange(position_[loop], position[loop])) moved |= only(loop);
  }

  const auto is_due = [&](const Step& step) {
    return (resized || (step.varies & moved) != 0) &&
           (kPass != Pass::before_chain || !plan_.moves(step));
  };

  Prefetcher prefetcher(plan_.prefetching_kernels_);
  const auto follow = [&](const Step& step, const std::byte* block) {
    if (plan_.prefetching_kernels_ == 0 || step.varies != plan_.loops_.all()) return;
    prefetcher.follow(block, size.rows * size.columns * size_of(step.dtype));
  };
  for (const StepId id : plan_.loads_) {
    const Step& step = steps_[id];
    if (!is_due(step)) continue;
    const Tile from = plan_.tile_in(*step.source, position);
    const bool in_place = is_packed(from, extent(step), size_of(step.dtype));
    slots_[id].value = in_place ? from.start : slots_[id].buffer;
    if (in_place) follow(step, from.start);
  }
  if (answer != nullptr) follow(steps_.back(), answer);

  for (size_t id = 0; id < steps_.size(); ++id) {
    const Step& step = steps_[id];
    if (!is_due(step)) continue;
    Slot& slot = slots_[id];
    const TileSize made = extent(step);
    if (step.kind == Kind::map) {
      std::array<const std::byte*, kernels::kMaxMapInputs> inputs{};
      for (size_t i = 0; i < step.inputs.size(); ++i) inputs[i] = slots_[step.inputs[i]].value;
      slot.value = answer != nullptr && id + 1 == steps_.size() ? answer : slot.buffer;
      if (step.varies == plan_.loops_.all()) prefetcher.fetch_share();
      step.map(inputs.data(), slot.value, made.rows * made.columns);
    } else if (step.kind == Kind::load && slot.value == slot.buffer) {
      step.copy(plan_.tile_in(*step.source, position), packed(id), made.rows, made.columns);
    } else if (step.kind == Kind::spread) {
      Tile from = tile_of(step.inputs[0]);
      from.start += step.part_offset;
      step.copy(from, packed(id), made.rows, made.columns);
    } else if (kPass == Pass::checking && step.kind == Kind::check) {
      const std::array<int64_t, 1> shape{made.rows * made.columns};
      const std::array<int64_t, 1> strides{1};
      step.check(plan_.isa_, {slots_[step.inputs[0]].value, step.dtype, shape, strides});
    }
  }
}

TileSize BlockRunner::extent(const Step& step) const {
  return {(step.spans & only(plan_.block_.rows)) != 0 ? size_.rows : 1,
          (step.spans & only(plan_.block_.columns)) != 0 ? size_.columns : 1};
}

Tile BlockRunner::packed(StepId value) const {
  const int64_t element = size_of(steps_[value].dtype);
  return {slots_[value].value, extent(steps_[value]).columns * element, element};
}

// It repeats along the loops that it does not span.
Tile BlockRunner::tile_of(StepId value) const {
  Tile tile = packed(value);
  if ((steps_[value].spans & only(plan_.block_.rows)) == 0) tile.row_step = 0;
  if ((steps_[value].spans & only(plan_.block_.columns)) == 0) tile.column_step = 0;
  return tile;
}

}  // namespace tensor::fusion
