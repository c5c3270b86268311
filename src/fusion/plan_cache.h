#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "fusion/plan.h"
#include "runtime/owned.h"

namespace tensor::fusion {

// The plans of a program's latest runs, which threads share. It takes all its memory at once and no
// lock, so that a real-time caller may meet a new layout, and a fork cannot catch it held.
class PlanCache {
  struct Slot;

 public:
  PlanCache(Heap& heap, const Graph& graph);
  ~PlanCache();
  PlanCache(const PlanCache&) = delete;
  PlanCache& operator=(const PlanCache&) = delete;

  // Keeps the plan for some arguments, if there is one, from being replaced.
  class Hold {
   public:
    Hold(PlanCache& cache, const Arguments& arguments);
    ~Hold() { release(); }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;

    const Plan* plan() const { return plan_; }

    // Offers the plan that has just been made for those arguments instead.
    void replace(Arena& arena, Plan& plan);

   private:
    void release();

    PlanCache& cache_;
    const Arguments& arguments_;
    uint64_t hash_ = 0;
    Slot* slot_ = nullptr;
    const Plan* plan_ = nullptr;
  };

  // How many plans it has been offered.
  uint32_t offers() const { return offers_.load(std::memory_order_relaxed); }

 private:
  static constexpr size_t kMostSlots = 8;

  struct Slot {
    std::atomic<uint32_t> readers = 0;  // with kClosed while it is being written
    std::atomic<uint64_t> hash = 0;     // 0 while it is empty
  };

  std::byte* memory_of(const Slot& slot) const {
    return align_to_cache_line(memory_) + (&slot - slots_.data()) * slot_bytes_;
  }

  Heap& heap_;
  const Graph& graph_;
  size_t slot_bytes_;
  size_t slot_count_;
  std::byte* memory_;
  std::atomic<uint32_t> offers_ = 0;
  std::array<Slot, kMostSlots> slots_{};
};

}  // namespace tensor::fusion
