#pragma once

#include <tensor.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "base/ref.h"
#include "runtime/heap.h"
#include "runtime/owned.h"
#include "runtime/progress.h"
#include "runtime/route_probe.h"

namespace tensor {

class ThreadPool;

// How many independent items a loop has, and how many workers they are worth.
struct Split {
  int64_t count;
  int workers;
};

// The memory, threads and kernels that a call may use.
class Context : public HeapObject<Context> {
 public:
  constexpr explicit Context(Heap& heap);  // for the default context
  Context(Heap& heap, const tsr_context_options& options, Isa isa_limit);
  // Shares all that `origin` has, but its calls report to `report`.
  Context(Context& origin, tsr_progress report, void* state);
  // `origin` as one call sees it.
  Context(Context& origin, Progress& progress);
  ~Context();

  // `isa_limit` lets tests run the kernels of every instruction set that the CPU has.
  static Ref<Context> from_options(const tsr_context_options* options, Isa isa_limit = Isa::avx512);
  static Context& default_context();

  Heap& heap() const { return *heap_; }
  Isa isa() const { return std::min(isa_limit_, best_isa()); }
  Isa isa_limit() const { return isa_limit_; }
  int threads() const { return threads_; }
  tsr_backend backend() const { return backend_; }
  tsr_progress host_progress() const { return host_progress_; }
  void* host_progress_state() const { return host_progress_state_; }

  // Whether the host follows this call, so that long work must pass checkpoints.
  bool is_watched() const { return progress_ != nullptr; }

  RouteProbe* route_probe() const { return route_probe_; }
  void set_route_probe(RouteProbe* probe) { route_probe_ = probe; }

  // Throws if the host cancels. Work that is not a parallel_for of short items calls this every
  // 0.05 to 5 ms, from any thread.
  void checkpoint() const {
    if (is_watched()) progress_->poll();
  }

  // The same for a call's dominant loop, which also reports that `done` of its `total` is. Within a
  // parallel_for, that is a part of the running item.
  void checkpoint(int64_t done, int64_t total) const {
    if (!is_watched()) return;
    progress_->note(static_cast<double>(done) / static_cast<double>(total));
    progress_->poll();
  }

  // `nanoseconds` is a rough guess at what all `count` items take on one core.
  Split split(int64_t count, double nanoseconds) const {
    if (threads_ == 1) return {count, 1};
    const double most = static_cast<double>(std::clamp<int64_t>(count, 1, threads_));
    return {count, static_cast<int>(std::clamp(nanoseconds / kNanosecondsPerWorker, 1.0, most))};
  }

  // Calls body(Range items, int worker) until all items are covered. How they are grouped varies
  // from run to run, so it must not affect results. The body throws only from checkpoints.
  template <class Body>
  void parallel_for(Split split, const Body& body) {
    if (split.workers > 1 || is_watched()) {
      run(split, &body, [](const void* erased, Range items, int worker) {
        (*static_cast<const Body*>(erased))(items, worker);
      });
    } else if (split.count > 0) {
      body(Range{0, split.count}, 0);
    }
  }

 private:
  friend class KeptScratch;
  friend class Phase;

  // Waking a worker costs the caller a few microseconds, and it arrives some tens later.
  static constexpr double kNanosecondsPerWorker = 15'000;

  using ErasedBody = void (*)(const void* body, Range items, int worker);
  void run(Split split, const void* body, ErasedBody call);
  void share(Range items, int workers, const void* body, ErasedBody call);

  Heap* heap_;
  Isa isa_limit_ = Isa::avx512;
  int threads_ = 1;
  tsr_backend backend_ = TSR_BACKEND_AUTOMATIC;
  tsr_parallel_for host_parallel_for_ = nullptr;
  void* host_parallel_state_ = nullptr;
  tsr_progress host_progress_ = nullptr;
  void* host_progress_state_ = nullptr;
  Progress* progress_ = nullptr;
  RouteProbe* route_probe_ = nullptr;
  Ref<ThreadPool> pool_;
  Ref<Context> owner_;  // of the heap, if that is another context
};

// While it lives, loops report within this stretch of the running part, which goes from 0 to 1.
class Phase : protected Progress::Part {
 public:
  Phase(const Context& context, double from, double to) : Part(context.progress_, from, to) {}
};

// One phase after another, with weights that add up to `total`.
class Phases : Phase {
 public:
  Phases(const Context& context, double total) : Phase(context, 0, 0), total_(total) {}

  void next(double weight) {
    move_to(done_ / total_, (done_ + weight) / total_);
    done_ += weight;
  }

 private:
  double total_;
  double done_ = 0;
};

// While it lives, loops only check for cancellation. It is for passes that come before or within a
// call's dominant loop; those after it need none, as the estimate never falls.
class Unreported : Phase {
 public:
  explicit Unreported(const Context& context) : Phase(context, 0, 0) {}
};

// For a loop whose rounds all take the same scratch, and each write some of a result. Its context
// holds on to what the first round borrowed, however large and whatever other threads do, so that
// no later round can run out of memory. Nothing but scratch may be taken from that context.
class KeptScratch {
 public:
  explicit KeptScratch(Context& origin)
      : heap_(&origin.heap()), context_(origin, nullptr, nullptr) {
    context_.heap_ = &heap_;
    context_.progress_ = origin.progress_;
  }
  ~KeptScratch() { heap_.repay(); }
  KeptScratch(const KeptScratch&) = delete;
  KeptScratch& operator=(const KeptScratch&) = delete;

  Context& context() { return context_; }

 private:
  Heap heap_;
  Context context_;
};

}  // namespace tensor
