#include "fusion/runner.h"

#include <algorithm>
#include <utility>

#include "fusion/prefetcher.h"

namespace tensor::fusion {

using Kind = Step::Kind;

BlockRunner::BlockRunner(const BlockPlan& plan, std::byte* workspace, const LeafPlace* leaf)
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
  for (const StepId id : plan.loads_) {
    slots_[id].first = plan.blocks_.first_tile(*steps_[id].source);
    if (leaf != nullptr) slots_[id].first.start += leaf->offset(*steps_[id].source);
  }
}

void BlockRunner::write(const TileCursor<>& at, const Tile& target, NonTemporalWriter* writer) {
  const StepId answer = plan_.steps_.answer();
  const Step& last = steps_[answer];
  if (plan_.strip_ != 0) return write_row(at, target, writer);
  const TileSize size = at.size();
  // Only the very last kernel may write there, since an input can be the result itself.
  const bool is_direct = last.kind == Kind::map && answer + 1U == steps_.size() &&
                         last.spans != 0 && last.varies == plan_.all_ &&
                         is_packed(target, size, size_of(last.dtype));
  run<Pass::all>(at, size, is_direct ? target.start : nullptr);
  if (slots_[answer].value != target.start) {
    plan_.store_(tile_of(answer), target, size.rows, size.columns);
  }
}

void BlockRunner::check(const TileCursor<>& at) { run<Pass::checking>(at, at.size(), nullptr); }

void BlockRunner::write_row(const TileCursor<>& at, const Tile& target, NonTemporalWriter* writer) {
  const int64_t length = at.size().columns;
  run<Pass::before_chain>(at, {1, std::min(length, plan_.strip_)}, nullptr);
  const int64_t answer_size = size_of(steps_.back().dtype);
  if (target.column_step == answer_size) {
    const int64_t strip = writer == nullptr
                              ? plan_.strip_
                              : std::min(plan_.strip_, NonTemporalWriter::kLongestStrip /
                                                           plan_.steps_.widest_element());
    return run_chain(link_steps(at, 0, target.start, writer == nullptr), length, strip, writer);
  }
  std::byte* buffer = slots_[steps_.size() - 1].buffer;
  for (int64_t done = 0; done < length; done += plan_.strip_) {
    const int64_t count = std::min(plan_.strip_, length - done);
    run_chain(link_steps(at, done, buffer, false), count, count, nullptr);
    plan_.store_({buffer, 0, answer_size}, target.corner(0, done), 1, count);
  }
}

std::span<const Link> BlockRunner::link_steps(const TileCursor<>& at, int64_t column,
                                              std::byte* answers, bool prefetches_answers) {
  size_t count = 0;
  const auto prefetch = [&](const std::byte* run, const Step& step) {
    if (plan_.is_uncached_ && step.varies == plan_.all_)
      links_[count++] = Link::prefetching(run, size_of(step.dtype));
  };
  for (size_t id = 0; id < steps_.size(); ++id) {
    const Step& step = steps_[id];
    if (!plan_.moves(step)) continue;
    if (step.kind == Kind::load) {
      slots_[id].value = source(id, at).at(0, column);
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
void BlockRunner::run(const TileCursor<>& at, TileSize size, std::byte* answer) {
  const bool resized = size != std::exchange(size_, size);
  const auto is_due = [&](const Step& step) {
    return (resized || (step.varies & at.turned()) != 0) &&
           (kPass != Pass::before_chain || !plan_.moves(step));
  };

  Prefetcher prefetcher(plan_.prefetching_kernels_);
  const auto follow = [&](const Step& step, const std::byte* block) {
    if (plan_.prefetching_kernels_ == 0 || step.varies != plan_.all_) return;
    prefetcher.follow(block, size.rows * size.columns * size_of(step.dtype));
  };
  for (const StepId id : plan_.loads_) {
    const Step& step = steps_[id];
    if (!is_due(step)) continue;
    const Tile from = source(id, at);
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
      if (step.varies == plan_.all_) prefetcher.fetch_share();
      step.map(inputs.data(), slot.value, made.rows * made.columns);
    } else if (step.kind == Kind::load && slot.value == slot.buffer) {
      step.copy(source(id, at), packed(id), made.rows, made.columns);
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
  return {(step.spans & plan_.blocks_.rows.bit()) != 0 ? size_.rows : 1,
          (step.spans & plan_.blocks_.columns.bit()) != 0 ? size_.columns : 1};
}

Tile BlockRunner::packed(StepId value) const {
  return packed_tile(slots_[value].value, extent(steps_[value]).columns,
                     size_of(steps_[value].dtype));
}

// It repeats along the loops that it does not span.
Tile BlockRunner::tile_of(StepId value) const {
  Tile tile = packed(value);
  if ((steps_[value].spans & plan_.blocks_.rows.bit()) == 0) tile.row_step = 0;
  if ((steps_[value].spans & plan_.blocks_.columns.bit()) == 0) tile.column_step = 0;
  return tile;
}

}  // namespace tensor::fusion
