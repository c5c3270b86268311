#pragma once

// Puts steps in order, joins neighbours that the machine can do, and gives their values buffers.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/steps.h"

namespace tensor::fusion {

// One step or, with a machine, several of the same extent.
struct Task {
  StepId step;         // the last
  uint16_t first = 0;  // of its steps, in the order
  uint16_t count = 1;
  uint32_t code = 0;  // its first instruction
  kernels::Machine machine = nullptr;
};

class TaskList {
 public:
  TaskList(Arena& arena, Isa isa, std::span<Step> steps, LoopSet all, const BlockLoops& block);

  std::span<const Task> tasks() const { return tasks_; }
  std::span<const StepId> steps_of(const Task& task) const {
    return order_.subspan(task.first, task.count);
  }

  // How many buffers there are of a kind.
  uint32_t buffers(Step::Home home) const { return buffers_[static_cast<size_t>(home)]; }

  // Writes the machine's instructions, if asked with those that fetch operands ahead.
  std::span<const kernels::Instruction> assemble(Arena& arena, bool prefetches);

 private:
  void put_in_order(Arena& arena);
  void leave_lone_steps_to_kernels(const BlockLoops& block);
  void merge_products();
  void write_last_in_place();
  void assign_buffers(Arena& arena, const BlockLoops& block);
  void assemble_step(const Step& step, StepId id, StepId held, Arena& arena);

  std::span<Step> steps_;
  LoopSet all_;
  std::span<StepId> order_;
  std::span<Task> tasks_;
  std::span<kernels::Instruction> code_;
  std::array<uint32_t, static_cast<size_t>(Step::Home::element) + 1> buffers_{};
};

// The most that a step adds to an arena, with itself.
inline constexpr size_t kMostBytesPerStep =
    sizeof(Step) + sizeof(Task) + 6 * sizeof(StepId) + 5 * sizeof(kernels::Instruction);

}  // namespace tensor::fusion
