#include "fusion/plan_cache.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace tensor::fusion {
namespace {

constexpr uint32_t kClosed = 1U << 31;

// A long program keeps fewer plans, down to one.
constexpr size_t kMostCachedBytes = size_t{512} << 10;

// Calls visit(word) for all that a plan depends on. No key is the start of another.
template <class Visit>
void for_each_word(const Graph& graph, const Arguments& arguments, const Visit& visit) {
  const auto describe = [&](const Tensor& x) {
    visit(static_cast<int64_t>(x.rank() << 9 | index_of(x.dtype) << 1 | (x.is_number() ? 1 : 0)));
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      visit(x.shape[axis]);
      visit(x.strides[axis]);
    }
  };
  visit(static_cast<int64_t>(arguments.results.size() << 8 | static_cast<size_t>(arguments.isa)));
  for (const OperandId input : graph.live_inputs()) describe(*arguments.inputs[input]);
  for (const Tensor* result : arguments.results) describe(*result);
}

bool was_made_for(const Plan& plan, const Graph& graph, const Arguments& arguments) {
  const int64_t* next = plan.key.data();
  bool same = true;
  for_each_word(graph, arguments, [&](int64_t word) { same = same && *next++ == word; });
  return same;
}

}  // namespace

PlanCache::PlanCache(Heap& heap, const Graph& graph)
    : heap_(heap),
      graph_(graph),
      slot_bytes_(usual_plan_bytes(graph)),
      slot_count_(std::clamp<size_t>(kMostCachedBytes / slot_bytes_, 1, kMostSlots)),
      memory_(static_cast<std::byte*>(heap.allocate(slot_count_ * slot_bytes_ + kCacheLine))) {}

PlanCache::~PlanCache() { heap_.deallocate(memory_, slot_count_ * slot_bytes_ + kCacheLine); }

PlanCache::Hold::Hold(PlanCache& cache, const Arguments& arguments)
    : cache_(cache), arguments_(arguments) {
  uint64_t hash = 0;
  for_each_word(cache.graph_, arguments,
                [&](int64_t word) { hash = std::rotl(hash, 7) + static_cast<uint64_t>(word); });
  hash_ = hash != 0 ? hash : 1;
  for (Slot& slot : cache.slots_) {
    if (slot.hash.load(std::memory_order_relaxed) != hash_) continue;
    slot_ = &slot;
    plan_ = reinterpret_cast<const Plan*>(cache.memory_of(slot));
    const bool is_open = (slot.readers.fetch_add(1, std::memory_order_acquire) & kClosed) == 0;
    if (is_open && was_made_for(*plan_, cache.graph_, arguments)) return;
    release();
  }
}

void PlanCache::Hold::release() {
  if (slot_ != nullptr) slot_->readers.fetch_sub(1, std::memory_order_release);
  slot_ = nullptr;
  plan_ = nullptr;
}

void PlanCache::Hold::replace(Arena& arena, Plan& plan) {
  // A plan that other numbers have outdated gives way. Otherwise the slots take turns.
  const uint32_t turn = cache_.offers_.fetch_add(1, std::memory_order_relaxed);
  Slot& slot = slot_ != nullptr ? *slot_ : cache_.slots_[turn % cache_.slot_count_];
  release();
  std::span<int64_t> key;
  for_each_word(cache_.graph_, arguments_, [&](int64_t word) { arena.append(key, word); });
  plan.key.refer_to(key);

  uint32_t idle = 0;
  if (arena.used().size() > cache_.slot_bytes_ ||
      !slot.readers.compare_exchange_strong(idle, kClosed, std::memory_order_acquire)) {
    return;
  }
  std::memcpy(cache_.memory_of(slot), arena.used().data(), arena.used().size());
  slot.hash.store(hash_, std::memory_order_relaxed);
  slot.readers.fetch_sub(kClosed, std::memory_order_release);
}

}  // namespace tensor::fusion
