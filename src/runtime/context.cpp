#include "runtime/context.h"

#include <atomic>
#include <cstddef>
#include <cstring>
#include <exception>
#include <span>

#include "base/error.h"
#include "base/float_mode.h"
#include "base/range_watch.h"
#include "platform/platform.h"
#include "runtime/pieces.h"
#include "runtime/thread_pool.h"

namespace tensor {

constexpr Context::Context(Heap& heap) : heap_(&heap) {}

namespace {

constexpr int kMostThreads = 1024;

// No version of the options will be larger, so a larger size is an uninitialised struct.
constexpr size_t kLargestOptions = 4096;

// A watched loop runs in slices of about this long, between which the calling thread reports. They
// start at one item a worker, and each is at most kMostSliceGrowth times the one before.
constexpr double kNanosecondsPerSlice = 3e6;
constexpr double kMostSliceGrowth = 16;

// Times a slice from the start of its first piece to the end of its last. If a slow scheduler's
// delays were counted too, slices would never grow.
class WorkTimer {
 public:
  using Call = void (*)(const void* body, Range items, int worker);

  WorkTimer(const void* body, Call body_call) : body_(body), call_(body_call) {}

  static void call(const void* erased, Range items, int worker) {
    const auto& timer = *static_cast<const WorkTimer*>(erased);
    if (!timer.started_.exchange(true, std::memory_order_relaxed)) {
      timer.first_ = Progress::nanoseconds_now();
    }
    timer.call_(timer.body_, items, worker);
    timer.last_.store(Progress::nanoseconds_now(), std::memory_order_relaxed);
  }

  double nanoseconds() const { return static_cast<double>(std::max<int64_t>(last_ - first_, 1)); }

 private:
  const void* body_;
  Call call_;
  mutable std::atomic<bool> started_ = false;
  mutable int64_t first_ = 0;
  mutable std::atomic<int64_t> last_ = 0;
};

// Unloading frees what the default context kept. The objects stay usable, because other threads may
// still be calling while the process exits.
// NOLINTBEGIN(bugprone-throwing-static-initialization): constinit runs no code
constinit Heap default_heap;
union DefaultContext {
  constexpr DefaultContext() : context(default_heap) {}
  ~DefaultContext() { default_heap.trim(); }
  Context context;
};
constinit DefaultContext the_default;
// NOLINTEND(bugprone-throwing-static-initialization)

tsr_context_options read_options(const tsr_context_options* given) {
  tsr_context_options options{};
  if (given == nullptr) return options;
  uint32_t size = 0;
  std::memcpy(&size, given, sizeof(size));
  if (size < offsetof(tsr_context_options, backend) || size > kLargestOptions || size % 4 != 0) {
    fail(TSR_INVALID_ARGUMENT, "struct_size is ", size, "; set it to sizeof(tsr_context_options)");
  }
  const std::span bytes(reinterpret_cast<const char*>(given), size);
  const size_t known = std::min(bytes.size(), sizeof(options));
  if (std::any_of(bytes.begin() + known, bytes.end(), [](char byte) { return byte != 0; })) {
    fail(TSR_INVALID_ARGUMENT, "an option past the first ", known,
         " bytes is set, which this version of the library does not know");
  }
  std::memcpy(&options, given, known);
  return options;
}

void check_options(const tsr_context_options& options) {
  if (options.threads < TSR_ALL_CORES || options.threads > kMostThreads) {
    fail(TSR_INVALID_ARGUMENT, "threads is ", options.threads, "; it must be 1 to ", kMostThreads,
         " or TSR_ALL_CORES");
  }
  if (options.backend < TSR_BACKEND_AUTOMATIC || options.backend > TSR_BACKEND_ONEDNN) {
    fail(TSR_INVALID_ARGUMENT, "unknown backend ", options.backend);
  }
  if (options.cache_mebibytes < TSR_NO_CACHE) {
    fail(TSR_INVALID_ARGUMENT, "cache_mebibytes is ", options.cache_mebibytes,
         "; it must be positive or TSR_NO_CACHE");
  }
  if ((options.allocate == nullptr) != (options.deallocate == nullptr)) {
    fail(TSR_INVALID_ARGUMENT, "allocate and deallocate must be given together");
  }
}

HeapOptions heap_options(const tsr_context_options& options) {
  HeapOptions heap{.limit = options.memory_limit,
                   .allocate = options.allocate,
                   .deallocate = options.deallocate,
                   .state = options.allocator_state,
                   .workers = static_cast<size_t>(options.threads - 1)};
  if (options.cache_mebibytes != 0) {
    heap.cache_bytes = static_cast<size_t>(std::max(options.cache_mebibytes, 0)) << 20;
  }
  if (heap.limit != 0) heap.cache_bytes = std::min(heap.cache_bytes, heap.limit);
  return heap;
}

}  // namespace

Context::Context(Heap& heap, const tsr_context_options& options, Isa isa_limit)
    : heap_(&heap),
      isa_limit_(isa_limit),
      threads_(options.threads),
      backend_(options.backend),
      host_parallel_for_(options.parallel_for),
      host_parallel_state_(options.parallel_state) {
  if (threads_ > 1 && host_parallel_for_ == nullptr)
    pool_ = ThreadPool::create(heap, heap, threads_);
}

Context::Context(Context& origin, tsr_progress report, void* state)
    : heap_(origin.heap_),
      isa_limit_(origin.isa_limit_),
      threads_(origin.threads_),
      backend_(origin.backend_),
      host_parallel_for_(origin.host_parallel_for_),
      host_parallel_state_(origin.host_parallel_state_),
      host_progress_(report),
      host_progress_state_(state),
      route_probe_(origin.route_probe_),
      pool_(origin.pool_),
      owner_(origin.owner_ ? origin.owner_ : Ref<Context>::share(origin)) {}

Context::Context(Context& origin, Progress& progress) : Context(origin, nullptr, nullptr) {
  progress_ = &progress;
}

// NOLINTNEXTLINE(misc-no-recursion): an owner has no owner
Context::~Context() {
  if (!owner_) heap_->retire();
}

Ref<Context> Context::from_options(const tsr_context_options* options, Isa isa_limit) {
  tsr_context_options known = read_options(options);
  check_options(known);
  known.threads = known.threads == TSR_ALL_CORES
                      ? std::min(platform::available_cores(), kMostThreads)
                      : std::max(known.threads, 1);
  const Ref<Heap> heap = Heap::create(heap_options(known));
  return create(*heap, *heap, known, isa_limit);
}

Context& Context::default_context() { return the_default.context; }

void Context::run(Split split, const void* body, ErasedBody call) {
  if (!is_watched()) return share({0, split.count}, split.workers, body, call);
  const auto share_before = [&](int64_t item) {
    return static_cast<double>(item) / static_cast<double>(split.count);
  };
  int64_t rounds = 1;
  for (Range slice{0, 0}; slice.end < split.count;) {
    slice = {slice.end, std::min(slice.end + rounds * split.workers, split.count)};
    const Progress::Part part(progress_, share_before(slice.begin), share_before(slice.end));
    const WorkTimer timer(body, call);
    if (split.workers > 1) {
      share(slice, split.workers, &timer, WorkTimer::call);
    } else {
      WorkTimer::call(&timer, slice, 0);
    }
    const double growth = std::min(kNanosecondsPerSlice / timer.nanoseconds(), kMostSliceGrowth);
    rounds = std::max<int64_t>(1, static_cast<int64_t>(static_cast<double>(rounds) * growth));
    checkpoint(1, 1);
  }
  // A loop that was over before a report fell due was not the dominant one.
  progress_->note(0);
}

void Context::share(Range items, int workers, const void* body, ErasedBody call) {
  Pieces pieces(items, workers);
  // No exception may unwind through a worker or the host's scheduler.
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  std::atomic<uint32_t> range_flags = 0;
  auto drain = [&](int worker) noexcept {
    const DefaultFloatMode mode;
    const RangeWatch watch;
    try {
      pieces.drain(worker, [&](Range piece) { call(body, piece, worker); });
    } catch (...) {
      pieces.discard_rest();
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    if (watch.tripped()) range_flags |= watch.flags();
  };
  const tsr_task task = [](void* argument, int32_t worker) {
    (*static_cast<decltype(drain)*>(argument))(worker);
  };
  if (pool_) {
    pool_->run(workers, task, &drain);
  } else {
    const platform::CancellationHeld held;
    const RangeWatch kept;  // the host may clear flags that the call is watching
    host_parallel_for_(host_parallel_state_, workers, task, &drain);
  }
  RangeWatch::raise(range_flags);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tensor
