#include "fusion/blocks.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/arithmetic.h"
#include "base/machine.h"
#include "fusion/runner.h"
#include "runtime/scratch.h"

namespace tensor::fusion {
namespace {

using Kind = Step::Kind;
using Home = Step::Home;

// Large enough to hide the calls, and the second small enough to be prefetched whole.
constexpr int64_t kBufferBytes = 8192;
constexpr int64_t kUncachedBufferBytes = 2048;

// Enough work to hide the start of a panel, and little enough to share and to cancel.
constexpr double kNanosecondsPerPanel = 8000;

// Transposing uses whole cache lines on both sides.
constexpr int64_t kTransposedRows = 16;
constexpr int64_t kTransposedBufferBytes = 16384;

// A program with very many live values gets smaller blocks, down to a few vectors.
constexpr int64_t kAllBuffersBytes = kL2Bytes / 2;
constexpr int64_t kFewestElements = 16;

// From here on, calling the kernels for each row costs less than gathering several. Rows that only
// repeat are gathered once for many blocks, which pays for longer.
constexpr int64_t kLongRow = 64;
constexpr int64_t kLongRepeatedRow = 192;

// Smaller operands are likely to be in cache, where prefetching only costs.
constexpr int64_t kUncachedBytes = kL3BytesPerCore;

using Operands = SmallVector<const View*, kMostInputs + kMostKept + kMostResults>;

// The first target comes first.
Operands operands_of(const PassRequest& request) {
  Operands operands;
  for (const Target& target : request.targets)
    operands.push_back(&request.operands[target.operand]);
  for (size_t id = 0; id < request.types.size(); ++id) {
    if (request.nodes[id] && request.loads(id))
      operands.push_back(&request.operands[request.graph.operand_of(id)]);
  }
  return operands;
}

// The loops that all operands share, in the order in which the first lies in memory.
LoopPlan plan_loops(const Operands& operands) {
  LoopPlan loops(operands[0]->shape);
  loops.sort(*operands[0]);
  LoopSet seams = 0;
  for (const View* operand : operands) seams |= loops.seams(*operand);
  loops.merge_but_for(seams);
  return loops;
}

BlockLoops choose_block_loops(const LoopPlan& loops, const Operands& operands) {
  BlockLoops block{.rows = loops[1], .columns = loops[0]};
  const int64_t length = block.columns.length;
  if (length < kLongRow) {
    for (size_t level = 2; level < loops.size() && length * block.rows.length < kLongRow; ++level) {
      if (loops[level].length > block.rows.length) block.rows = loops[level];
    }
    block.by_rows = false;
    return block;
  }
  for (const View* operand : operands) {
    if (const auto level = loops.denser_than(block.columns, *operand))
      return {.rows = loops[*level], .columns = block.columns, .transposes = true};
  }
  const auto is_packed_or_repeats = [&](const View* x) {
    const int64_t step = block.rows.step(*x);
    return step == 0 || step == length * x->element_size();
  };
  block.by_rows = length >= kLongRepeatedRow || loops.iterations() < length * kLongRow ||
                  !std::ranges::all_of(operands, is_packed_or_repeats);
  return block;
}

}  // namespace

size_t outermost_axis(const View& x) {
  size_t axis = 0;
  while (x.shape[axis] == 1 || x.shape[axis] * x.strides[axis] != x.size()) ++axis;
  return axis;
}

void BlockPlan::plan(Arena& arena, const PassRequest& request) {
  const Operands operands = operands_of(request);
  const LoopPlan loops = plan_loops(operands);
  const BlockLoops block = choose_block_loops(loops, operands);
  const auto [steps, nanoseconds] = list_steps(arena, request, loops, block);
  isa_ = request.isa;
  elements_ = loops.iterations();
  for (const Step& step : steps) {
    if (step.spans != 0) widest_ = std::max(widest_, size_of(step.dtype));
  }
  is_uncached_ = elements_ >= kUncachedBytes / widest_;
  TaskList list(arena, request.isa, steps, loops.all(), block);

  all_ = loops.all();
  by_rows_ = block.by_rows;
  outermost_ = loops[loops.size() - 1];
  nanoseconds_ = std::max(nanoseconds, kNanosecondsPerByte);
  is_sequential_ = !block.transposes && block.rows.bit() == loops[1].bit();
  row_pitch_ = block.columns.length;
  for (size_t level = 1; loops[level].bit() != block.rows.bit(); ++level)
    row_pitch_ *= loops[level].length;
  panels_.outer = loops.among(~(block.rows.bit() | block.columns.bit()));
  panels_.rows = block.rows;
  panels_.columns = block.columns;
  std::span<StepId> accesses;
  for (size_t id = 0; id < steps.size(); ++id) {
    if (steps[id].operand != Graph::kNowhere) arena.append(accesses, static_cast<StepId>(id));
  }
  choose_sizes(list, steps, block);
  place_buffers(list, steps);

  // A block that no buffer limits is too large to prefetch, so the machine does that as it goes.
  const bool prefetches = is_uncached_ && !block.transposes && !panels_.goes_down_first();
  const bool is_buffered = list.buffers(Home::block) > 0;
  for (size_t i = 0; i < list.tasks().size(); ++i) {
    const Step& step = steps[list.tasks()[i].step];
    if (step.kind == Kind::check) checked_tasks_ = i + 1;
    if (prefetches && is_buffered && step.varies == all_) ++prefetching_tasks_;
  }
  code_.refer_to(list.assemble(arena, prefetches && !is_buffered));
  const auto& [root, target] = request.targets[0];
  const Node& node = request.graph.nodes()[root];
  // Two loads, a kernel and the store. A constant is no load, and its input may lie in the result.
  if (block.transposes && steps.size() == 4 && request.targets.size() == 1 &&
      steps[0].kind == Kind::load && steps[1].kind == Kind::load &&
      node.kind == Term::Kind::binary && steps[2].arity == 2 && request.loads(node.operands[0]) &&
      request.loads(node.operands[1])) {
    lone_operation_ = root;
    lone_operands_ = {request.graph.operand_of(node.operands[0]),
                      request.graph.operand_of(node.operands[1]), target};
  }
  steps_.refer_to(steps);
  tasks_.refer_to(list.tasks());
  accesses_.refer_to(accesses);
}

void BlockPlan::choose_sizes(const TaskList& list, std::span<const Step> steps,
                             const BlockLoops& block) {
  const auto has = [&](Home home) { return list.buffers(home) > 0; };
  const int64_t buffers =
      list.buffers(Home::block) + list.buffers(Home::row) + list.buffers(Home::column);
  const int64_t wanted = block.transposes ? kTransposedBufferBytes
                         : is_uncached_   ? kUncachedBufferBytes
                                          : kBufferBytes;
  const auto in_buffer = static_cast<int64_t>(std::bit_floor<uint64_t>(
      std::max(std::min(wanted, kAllBuffersBytes / (buffers + 1)) / widest_, kFewestElements)));
  const int64_t in_panel =
      round_up(static_cast<int64_t>(kNanosecondsPerPanel / nanoseconds_) + 1, in_buffer);
  const int64_t in_block = has(Home::block) ? in_buffer : in_panel;
  const int64_t width = block.transposes
                            ? ceil_divide(in_buffer, std::min(block.rows.length, kTransposedRows))
                        : has(Home::row) ? in_buffer
                                         : in_block;
  block_.columns = std::min(block.columns.length, width);
  block_.rows = std::min({block.rows.length, std::max<int64_t>(in_block / block_.columns, 1),
                          has(Home::column) ? in_buffer : in_block});

  // Going down the rows first saves computing again for each what varies only along them.
  const bool down_first = block.rows.length > block_.rows &&
                          block.columns.length > block_.columns &&
                          std::ranges::any_of(steps, [&](const Step& step) {
                            return step.kind == Kind::map && step.spans == block.columns.bit();
                          });
  const int64_t blocks = std::max<int64_t>(in_panel / (block_.rows * block_.columns), 1);
  const int64_t across =
      down_first ? 1 : std::min(blocks, ceil_divide(block.columns.length, block_.columns));
  panels_.cut({blocks / across * block_.rows, across * block_.columns}, down_first);
}

void BlockPlan::place_buffers(const TaskList& list, std::span<Step> steps) {
  const auto bytes_for = [&](int64_t count) {
    return round_up<size_t>(count * widest_, kCacheLine);
  };
  const auto place = [&](Home home, size_t bytes, int64_t row_length) {
    for (Step& step : steps) {
      if (step.home != home) continue;
      step.offset = static_cast<uint32_t>(buffer_bytes_ + step.offset * bytes);
      step.row_step = row_length * size_of(step.dtype);
    }
    buffer_bytes_ += list.buffers(home) * bytes;
  };
  place(Home::spill, kernels::kSpillBytes, 0);
  place(Home::block, bytes_for(block_.rows * block_.columns), block_.columns);
  place(Home::row, bytes_for(block_.columns), 0);
  place(Home::column, bytes_for(block_.rows), 1);
  place(Home::element, kCacheLine, 0);

  const auto is_packed = [&](const Step& value) {
    return value.home == Home::none || value.home == Home::spill ||
           value.row_step == block_.columns * size_of(value.dtype);
  };
  for (const Task& task : list.tasks()) {
    bool is_flat = true;
    for (const StepId id : list.steps_of(task)) {
      const Step& step = steps[id];
      is_flat &= is_packed(step);
      for (size_t i = 0; i < step.arity; ++i) {
        const Step& input = steps[step.input_ids[i]];
        is_flat &= step.is_single(i) ? input.spans == 0 : is_packed(input);
      }
    }
    steps[task.step].is_flat = is_flat;
  }
}

size_t BlockPlan::workspace_bytes() const {
  return buffer_bytes_ + BlockRunner::bytes_for(steps_.size());
}

kernels::StreamKernel BlockPlan::stream_for(const Bindings& bindings) const {
  if (!is_uncached_ || !is_sequential_) return nullptr;
  kernels::StreamKernel stream = nullptr;
  for (const StepId target : accesses_) {
    if (steps_[target].kind == Kind::load) continue;
    Operands others;
    for (const StepId id : accesses_) {
      if (id != target) others.push_back(&bindings.operands[steps_[id].operand]);
    }
    stream = choose_stream(isa_, others, bindings.operands[steps_[target].operand],
                           static_cast<double>(elements_) * nanoseconds_ / 2);
    if (stream == nullptr) break;
  }
  return stream;
}

void BlockPlan::run_checks(Context& context, const Bindings& bindings) const {
  const Unreported unreported(context);
  const Scratch scratch(context.heap(), workspace_bytes());
  BlockRunner runner(*this, bindings, scratch.of());
  runner.only_check();
  context.parallel_for({panels_.count(), 1},
                       [&](Range some, int /*worker*/) { runner.write(panels_, some, 0); });
}

void BlockPlan::write(Context& context, const Bindings& bindings) const {
  if (lone_operation_ != 0) return write_lone_operation(context, bindings, {0, elements_});
  write_panels(context, bindings, panels_, 0, stream_for(bindings));
}

void BlockPlan::write_slab(Context& context, const Bindings& bindings, Range elements) const {
  // The operation's own loop may need more scratch for a thinner slice.
  if (lone_operation_ != 0 && !bindings.is_slice)
    return write_lone_operation(context, bindings, elements);
  const int64_t in_turn = elements_ / outermost_.length;
  Tiling slab = panels_;
  Loop shorter = outermost_;
  shorter.length = elements.size() / in_turn;
  if (shorter.bit() == slab.rows.bit()) {
    slab.rows = shorter;
  } else if (slab.outer.empty()) {
    slab.columns = shorter;
  } else {
    slab.outer.take(slab.outer.size() - 1);
    slab.outer.insert(slab.outer.size(), shorter);
  }
  slab.cut(panels_.size(), panels_.goes_down_first());
  write_panels(context, bindings, slab, elements.begin / in_turn, nullptr);
}

// There is nothing to fuse, and the operation's own loop can transpose in registers.
void BlockPlan::write_lone_operation(Context& context, const Bindings& bindings,
                                     Range elements) const {
  const View& target = bindings.operands[lone_operands_[2]];
  Layout a = broadcast_layout(bindings.operands[lone_operands_[0]], target.shape);
  Layout b = broadcast_layout(bindings.operands[lone_operands_[1]], target.shape);
  Layout result(target);
  if (elements.size() != target.size()) {
    const size_t axis = outermost_axis(target);
    a.shape[axis] = b.shape[axis] = result.shape[axis] = elements.size() / target.strides[axis];
    for (Layout* x : {&a, &b})
      x->data += elements.begin / target.strides[axis] * x->strides[axis] * size_of(x->dtype);
  }
  const std::array<View, 2> inputs{a, b};
  map_elements(context, bindings.types[lone_operation_].recipe,
               std::array{inputs.data(), &inputs[1]}, result);
}

void BlockPlan::write_panels(Context& context, const Bindings& bindings, const Tiling& panels,
                             int64_t first_turn, kernels::StreamKernel stream) const {
  const int64_t elements = panels.outer.iterations() * panels.rows.length * panels.columns.length;
  const Split split = context.split(panels.count(), static_cast<double>(elements) * nanoseconds_);
  const Scratch scratch(context.heap(), workspace_bytes(), split.workers);
  context.parallel_for(split, [&](Range some, int worker) {
    BlockRunner runner(*this, bindings, scratch.of(worker));
    if (stream == nullptr) return runner.write(panels, some, first_turn);
    runner.stream(panels, some, stream);
  });
}

}  // namespace tensor::fusion
