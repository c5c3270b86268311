#include "fusion/runner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "fusion/prefetcher.h"

namespace tensor::fusion {

using Kind = Step::Kind;
using Home = Step::Home;

BlockRunner::BlockRunner(const BlockPlan& plan, const Bindings& bindings, std::byte* workspace)
    : plan_(plan),
      operands_(bindings.operands),
      steps_(plan.steps_.data()),
      tasks_(plan.tasks()),
      values_(reinterpret_cast<Tile*>(workspace + plan.buffer_bytes_)),
      origins_(values_ + plan.steps_.size()),
      prefetches_(!bindings.is_slice) {
  auto* types = reinterpret_cast<std::byte*>(const_cast<Typed*>(bindings.types));
  for (size_t id = 0; id < plan.steps_.size(); ++id) {
    const Step& step = steps_[id];
    values_[id] = {(step.home == Home::types ? types : workspace) + step.offset, step.row_step,
                   step.home == Home::spill ? 0 : size_of(step.dtype)};
  }
  for (const StepId id : plan.accesses_) {
    const Step& step = steps_[id];
    origins_[id] = {operands_[step.operand].data, step.operand_row_step, step.operand_column_step};
  }
}

void BlockRunner::write(const Tiling& panels, Range some, int64_t first_turn) {
  if (first_turn == 0 && panels.count() == 1) return sweep(panels.size(), ~LoopSet{0});
  for (TileCursor<> at(panels, some); at.left() > 0; at.advance()) {
    for (const StepId id : plan_.accesses_) {
      const View& x = operands_[steps_[id].operand];
      // A check's target may be nowhere.
      if (checks_ && steps_[id].kind != Kind::load) continue;
      const int64_t skipped = steps_[id].kind == Kind::load ? first_turn : 0;
      origins_[id].start = x.data + at.offset(x) + skipped * plan_.outermost_.step(x);
    }
    sweep(at.size(), at.turned());
  }
}

void BlockRunner::stream(const Tiling& panels, Range some, kernels::StreamKernel kernel) {
  NonTemporalWriter writer(kernel);
  writer_ = &writer;
  write(panels, some, 0);
  writer_ = nullptr;
  kernels::finish_streaming();
}

void BlockRunner::write_runs(int64_t position, int64_t distance, TileSize size, std::byte* packed) {
  const int64_t width = plan_.panels_.columns.length;
  const int64_t height = plan_.panels_.rows.length;
  const int64_t pitch = plan_.row_pitch_;
  const int64_t element_size = size_of(steps_[plan_.accesses().back()].dtype);
  if (distance == size.columns) size = {1, size.rows * size.columns};
  for (int64_t run = 0, done = 0; run < size.rows;) {
    const int64_t at = position + run * distance + done;
    const int64_t rows_left = height - at / pitch % height;
    TileSize part{1, std::min(size.columns - done, width - at % width)};
    int64_t side_by_side = 1;
    if (plan_.by_rows_ && distance == pitch && part.columns == size.columns) {
      part.rows = std::min(size.rows - run, rows_left);
    } else if (size.columns - done >= pitch && at % pitch == 0) {
      part.rows = std::min((size.columns - done) / pitch, rows_left);
      side_by_side = pitch / width;
    }
    const Tile target = packed_tile(packed, side_by_side * part.columns, element_size);
    for (int64_t i = 0; i < side_by_side; ++i)
      write_rectangle(at + i * width, part, target.corner(0, i * width));
    const int64_t written = side_by_side * part.rows * part.columns;
    packed += written * element_size;
    done += written;
    run += done / size.columns;
    done %= size.columns;
  }
}

void BlockRunner::write_rectangle(int64_t position, TileSize size, const Tile& target) {
  const Tiling& panels = plan_.panels_;
  const int64_t width = panels.columns.length;
  const int64_t pitch = plan_.row_pitch_;
  const int64_t line = position / pitch;
  int64_t turn = line / panels.rows.length;
  // Some outer loops may lie between the columns and the rows.
  if (pitch != width) turn = turn * (pitch / width) + position % pitch / width;
  const Cursor<> outer(panels.outer, turn);
  for (const StepId id : plan_.accesses_) {
    Tile& origin = origins_[id];
    if (steps_[id].kind == Kind::load) {
      const View& x = operands_[steps_[id].operand];
      origin.start = x.data + outer.offset(x);
      origin.start = origin.at(line % panels.rows.length, position % width);
    } else {
      origin = target;
      values_[id].row_step = origin.row_step;
    }
  }
  sweep(size, ~LoopSet{0});
}

void BlockRunner::sweep(TileSize panel, LoopSet turned) {
  const auto [height, width] = plan_.block_;
  const LoopSet down = plan_.panels_.rows.bit();
  const LoopSet across = plan_.panels_.columns.bit();
  turned |= left_;
  left_ = (panel.rows > height ? down : 0) | (panel.columns > width ? across : 0);
  for (int64_t row = 0; row < panel.rows; row += height) {
    for (int64_t column = 0; column < panel.columns; column += width) {
      run_block(row, column,
                {std::min(height, panel.rows - row), std::min(width, panel.columns - column)},
                std::exchange(turned, across));
    }
    turned = left_;
  }
}

void BlockRunner::run_block(int64_t row, int64_t column, TileSize size, LoopSet turned) {
  const bool is_new = std::exchange(size_, size) != size || turned == ~LoopSet{0};
  Prefetcher prefetcher(plan_.prefetching_tasks_);
  for (const StepId id : plan_.accesses_) {
    const Step& step = steps_[id];
    if (step.home != Home::operand || (checks_ && step.kind != Kind::load)) continue;
    values_[id].start = origins_[id].at(row, column);
    if (plan_.prefetching_tasks_ != 0 && prefetches_ && step.varies == plan_.all_ &&
        (writer_ == nullptr || step.kind == Kind::load) &&
        is_packed(origins_[id], size, size_of(step.dtype))) {
      prefetcher.follow(values_[id].start, size.rows * size.columns * size_of(step.dtype));
    }
  }
  for (const Task& task : tasks_) {
    const LoopSet varies = steps_[task.step].varies;
    if (!is_new && (varies & turned) == 0) continue;
    if (varies == plan_.all_) prefetcher.fetch_share();
    run_task(task, row, column);
  }
}

void BlockRunner::run_task(const Task& task, int64_t row, int64_t column) {
  const Step& step = steps_[task.step];
  const TileSize made = extent(step);
  const bool is_one_run = (step.spans & plan_.panels_.columns.bit()) == 0 ||
                          (step.is_flat && made.columns == plan_.block_.columns);
  const TileSize runs = is_one_run ? TileSize{1, made.rows * made.columns} : made;
  const Tile& value = values_[task.step];
  if (task.machine != nullptr) {
    return task.machine({plan_.code_.data() + task.code, values_, runs.rows, runs.columns, &value,
                         writer_ != nullptr, prefetches_});
  }
  if (step.kind == Kind::map) return call_kernel(step, value, runs);
  if (step.kind == Kind::load)
    return step.copy(origins_[task.step].corner(row, column), value, made.rows, made.columns);

  Tile from = tile_of(step.input_ids[0]);
  if (step.kind == Kind::spread) {
    from.start += step.imaginary ? size_of(step.dtype) : 0;
    if (step.spread != nullptr && made.columns == plan_.block_.columns)
      return step.spread(from, value, made.rows, made.columns);
    step.copy(from, value, made.rows, made.columns);
  } else if (step.kind == Kind::store) {
    const Tile to = origins_[task.step].corner(row, column);
    if (from.start != to.start) step.copy(from, to, made.rows, made.columns);
  } else if (checks_) {
    const std::array shape{made.rows, made.columns};
    const std::array<int64_t, 2> strides{from.row_step / size_of(step.dtype), 1};
    step.check(plan_.isa_, {from.start, step.dtype, shape, strides});
  }
}

void BlockRunner::call_kernel(const Step& step, const Tile& result, TileSize runs) const {
  const bool streams = writer_ != nullptr && step.home == Home::operand;
  const int64_t strip = streams ? NonTemporalWriter::kLongestStrip / plan_.widest_ : runs.columns;
  std::array<const std::byte*, kernels::kMaxMapInputs> inputs{};
  for (int64_t row = 0; row < runs.rows; ++row) {
    for (int64_t done = 0; done < runs.columns; done += strip) {
      for (size_t i = 0; i < step.arity; ++i)
        inputs[i] = values_[step.input_ids[i]].at(row, step.is_single(i) ? 0 : done);
      const int64_t count = std::min(strip, runs.columns - done);
      std::byte* target = result.at(row, done);
      step.map(inputs.data(), streams ? writer_->stage(target) : target, count);
      if (streams) writer_->send(count * result.column_step);
    }
  }
}

TileSize BlockRunner::extent(const Step& step) const {
  return {(step.spans & plan_.panels_.rows.bit()) != 0 ? size_.rows : 1,
          (step.spans & plan_.panels_.columns.bit()) != 0 ? size_.columns : 1};
}

// It repeats along the loops that it does not span.
Tile BlockRunner::tile_of(StepId value) const {
  Tile tile = values_[value];
  if ((steps_[value].spans & plan_.panels_.rows.bit()) == 0) tile.row_step = 0;
  if ((steps_[value].spans & plan_.panels_.columns.bit()) == 0) tile.column_step = 0;
  return tile;
}

}  // namespace tensor::fusion
