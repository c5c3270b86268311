#include "fusion/tasks.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace tensor::fusion {
namespace {

using kernels::Opcode;
using Kind = Step::Kind;
using Home = Step::Home;

constexpr StepId kNoStep = std::numeric_limits<StepId>::max();

// More would push each other out of the first-level cache.
constexpr int kMostPrefetched = 8;

bool can_join(const Step& a, const Step& b) {
  return a.opcode != Opcode::stop && b.opcode != Opcode::stop && a.dtype == b.dtype &&
         a.varies == b.varies && a.spans == b.spans;
}

bool uses(const Step& step, StepId value) { return std::ranges::count(step.inputs(), value) > 0; }

// Whether the step can go on from `value` in the accumulator.
bool continues(const Step& step, StepId value) {
  return step.input_ids[0] == value || (step.arity == 2 && step.input_ids[1] == value);
}

Opcode reversed(Opcode code) {
  switch (code) {
    case Opcode::subtract:
      return Opcode::subtract_from;
    case Opcode::divide:
      return Opcode::divide_into;
    case Opcode::maximum:
      return Opcode::maximum_reversed;
    case Opcode::minimum:
      return Opcode::minimum_reversed;
    default:
      return code;
  }
}

}  // namespace

TaskList::TaskList(Arena& arena, Isa isa, std::span<Step> steps, LoopSet all,
                   const BlockLoops& block)
    : steps_(steps), all_(all) {
  put_in_order(arena);
  leave_lone_steps_to_kernels(block);
  merge_products();
  write_last_in_place();
  for (size_t at = 0; at < order_.size(); ++at) {
    const Step& step = steps_[order_[at]];
    if (!tasks_.empty() && can_join(steps_[tasks_.back().step], step)) {
      tasks_.back().step = order_[at];
      ++tasks_.back().count;
      continue;
    }
    arena.append(
        tasks_,
        {.step = order_[at],
         .first = static_cast<uint16_t>(at),
         .machine = step.opcode != Opcode::stop ? kernels::machine_for(isa, step.dtype) : nullptr});
  }
  assign_buffers(arena, block);
}

// Loads come first, and then what some blocks can skip, so that neither parts the rest.
void TaskList::put_in_order(Arena& arena) {
  for (const int turn : {0, 1, 2}) {
    for (size_t id = 0; id < steps_.size(); ++id) {
      const Step& step = steps_[id];
      const bool is_load = step.kind == Kind::load;
      if (step.kind == Kind::constant || (is_load && step.home == Home::operand)) continue;
      if (turn == (is_load ? 0 : step.varies != all_ ? 1 : 2))
        arena.append(order_, static_cast<StepId>(id));
    }
  }
}

// The machine saves them no store, and a kernel aligns its own in rows of any length.
void TaskList::leave_lone_steps_to_kernels(const BlockLoops& block) {
  const auto joins = [&](const Step& step, size_t at) {
    return at < order_.size() && steps_[order_[at]].kind == Kind::map &&
           can_join(step, steps_[order_[at]]);
  };
  for (size_t at = 0; at < order_.size(); ++at) {
    Step& step = steps_[order_[at]];
    if (step.kind == Kind::map && (step.spans & block.columns.bit()) != 0 && !joins(step, at - 1) &&
        !joins(step, at + 1)) {
      step.opcode = Opcode::stop;
    }
  }
}

// A sum of two computed terms must store one, unless that is a product of values in memory.
void TaskList::merge_products() {
  size_t start = 0;  // of the steps that can join this one
  for (size_t at = 0; at < order_.size(); ++at) {
    Step& sum = steps_[order_[at]];
    if (at > 0 && !can_join(steps_[order_[at - 1]], sum)) start = at;
    if (sum.opcode != Opcode::add && sum.opcode != Opcode::subtract) continue;
    const std::span<const StepId> before = order_.subspan(start, at - start);
    for (const size_t side : {1, 0}) {
      const StepId other = sum.input_ids[1 - side];
      Step& product = steps_[sum.input_ids[side]];
      if (product.opcode != Opcode::multiply || product.uses != 1) continue;
      const auto place = std::ranges::find(before, sum.input_ids[side]);
      if (place == before.end() || std::ranges::count(before, other) == 0 ||
          (place != before.begin() && uses(product, place[-1]))) {
        continue;
      }
      auto [x, y, unused] = product.input_ids;
      if (product.is_single(0)) std::swap(x, y);
      sum.opcode = sum.opcode == Opcode::add ? Opcode::add_product
                   : side == 1               ? Opcode::subtract_product
                                             : Opcode::subtract_from_product;
      sum.input_ids = {other, x, y};
      sum.arity = 3;
      sum.singles = product.singles != 0 ? 0b100 : 0;
      product.kind = Kind::merged;
      break;
    }
  }
  const auto gone =
      std::ranges::remove_if(order_, [&](StepId id) { return steps_[id].kind == Kind::merged; });
  order_ = order_.first(order_.size() - gone.size());
}

// Only the very last kernel may write to a result, since an input can be the result itself.
void TaskList::write_last_in_place() {
  const auto first_store =
      std::ranges::find(order_, Kind::store, [&](StepId id) { return steps_[id].kind; });
  if (first_store == order_.begin()) return;
  Step& store = steps_[*first_store];
  Step& last = steps_[first_store[-1]];
  if (store.input_ids[0] != first_store[-1] || store.home != Home::operand || last.uses != 1 ||
      last.kind != Kind::map || last.opcode != Opcode::stop || last.varies != all_) {
    return;
  }
  last.home = Home::operand;
  last.operand = std::exchange(store.operand, Graph::kNowhere);
  last.row_step = last.operand_row_step = store.row_step;
  last.operand_column_step = store.operand_column_step;
  store.kind = Kind::merged;
  std::shift_left(first_store, order_.end(), 1);
  order_ = order_.first(order_.size() - 1);
}

// A value that changes with every block gives its buffer up after its last use. Any other keeps
// its own, because later blocks may skip its step.
void TaskList::assign_buffers(Arena& arena, const BlockLoops& block) {
  const std::span<uint16_t> last_uses = arena.take<uint16_t>(steps_.size());
  std::ranges::fill(last_uses, 0);
  for (size_t at = 0; at < order_.size(); ++at) {
    for (const StepId input : steps_[order_[at]].inputs()) last_uses[input] = at;
  }
  // A buffer that is free, of spills and of blocks, goes by the step that had it.
  const std::span<StepId> next_free = arena.take<StepId>(steps_.size());
  std::array<StepId, 2> first_free{kNoStep, kNoStep};
  const auto free_list = [&](const Step& step) {
    const bool passes =
        step.home == Home::spill || (step.home == Home::block && step.varies == all_);
    return passes ? &first_free[step.home == Home::spill ? 0 : 1] : nullptr;
  };
  const auto release_inputs = [&](size_t at, Home home) {
    for (const StepId input : steps_[order_[at]].inputs()) {
      StepId* list = free_list(steps_[input]);
      if (list == nullptr || steps_[input].home != home || last_uses[input] != at) continue;
      next_free[input] = std::exchange(*list, input);
      last_uses[input] = kNoStep;
    }
  };
  const auto home_for = [&](size_t at, size_t end) {
    const StepId id = order_[at];
    const Step& step = steps_[id];
    if (step.opcode != Opcode::stop && last_uses[id] < end) {
      const bool is_held =
          step.uses == 0 || (step.uses == 1 && continues(steps_[order_[at + 1]], id));
      return is_held ? Home::none : Home::spill;
    }
    if (step.spans == block.spanned()) return Home::block;
    return step.spans == 0                  ? Home::element
           : step.spans == block.rows.bit() ? Home::column
                                            : Home::row;
  };

  for (const Task& task : tasks_) {
    const size_t end = task.first + task.count;
    for (size_t at = task.first; at < end; ++at) {
      release_inputs(at, Home::spill);
      Step& step = steps_[order_[at]];
      if (step.home != Home::none || step.kind == Kind::store || step.kind == Kind::check) continue;
      step.home = home_for(at, end);
      StepId* list = free_list(step);
      step.offset = list != nullptr && *list != kNoStep
                        ? steps_[std::exchange(*list, next_free[*list])].offset
                        : buffers_[static_cast<size_t>(step.home)]++;
    }
    // No sooner, because the machine takes each strip through all of a task's steps.
    for (size_t at = task.first; at < end; ++at) release_inputs(at, Home::block);
  }
}

std::span<const kernels::Instruction> TaskList::assemble(Arena& arena, bool prefetches) {
  for (Task& task : tasks_) {
    if (task.machine == nullptr) continue;
    task.code = code_.size();
    const bool fetches = prefetches && steps_[task.step].varies == all_;
    for (size_t id = 0, count = 0; fetches && id < steps_.size() && count < kMostPrefetched; ++id) {
      const Step& step = steps_[id];
      if (step.kind != Kind::load || step.home != Home::operand || step.varies != all_) continue;
      arena.append(code_, {Opcode::prefetch, static_cast<StepId>(id)});
      ++count;
    }
    StepId held = kNoStep;
    for (const StepId id : steps_of(task)) {
      assemble_step(steps_[id], id, held, arena);
      held = steps_[id].kind == Kind::store ? steps_[id].input_ids[0] : id;
    }
    arena.append(code_, {Opcode::stop});
  }
  return code_;
}

void TaskList::assemble_step(const Step& step, StepId id, StepId held, Arena& arena) {
  const auto emit = [&](Opcode code, bool is_single, StepId x, StepId y = 0) {
    arena.append(code_, {is_single ? for_single(code) : code, x, y});
  };
  const auto& inputs = step.input_ids;
  const size_t first =
      step.arity == 2 && inputs[0] != held && (inputs[1] == held || step.is_single(0)) ? 1 : 0;
  if (inputs[first] != held) emit(Opcode::load, false, inputs[first]);
  if (step.kind == Kind::store) return emit(Opcode::stream, false, id);
  if (step.arity == 3) {
    emit(step.opcode, step.singles != 0, inputs[1], inputs[2]);
  } else {
    emit(first == 0 ? step.opcode : reversed(step.opcode), step.singles != 0, inputs[1 - first]);
  }
  if (step.home != Home::none) emit(Opcode::store, false, id);
}

}  // namespace tensor::fusion
