#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "checked.hpp"
#include "handle.hpp"

namespace tsr {

/// A host's memory. It must outlive every handle that is made with it, and any thread may call it.
class Allocator {
 public:
  virtual ~Allocator() = default;

  /// Returns a block aligned as malloc's are. Null, or any exception, is Status::out_of_memory.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* block, std::size_t bytes) noexcept = 0;
};

/// A host's threads. It must outlive the contexts that use it.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Runs `task(argument, i)` once for each i in [0, count), in any order and on any threads, and
  /// returns when all have finished.
  virtual void parallel_for(std::int32_t count, tsr_task task, void* argument) noexcept = 0;
};

constexpr std::int32_t all_cores = TSR_ALL_CORES;
constexpr std::int32_t no_cache = TSR_NO_CACHE;

/// Zero selects each option's default.
struct ContextOptions {
  /// 1 to 1024, the caller's included, or `all_cores`.
  Int32 threads = 1;
  Backend backend = Backend::automatic;
  /// A bound on the freed blocks and FFT plans that are kept: 64 by default, or `no_cache`.
  Int32 cache_mebibytes = 0;
  /// A bound on the bytes in use; none by default.
  UInt64 memory_limit = 0;
  /// Replaces the system's memory and the cache.
  Allocator* allocator = nullptr;
  /// Replaces the library's workers; `threads` bounds its count.
  Scheduler* scheduler = nullptr;
};

/// The threads, memory and limits of a call. Any number of threads may share one, and handles may
/// outlive it.
class Context : public detail::Handle<Context, tsr_context> {
 public:
  Context() = default;

  explicit Context(const ContextOptions& options) {
    tsr_context_options raw{};
    raw.struct_size = sizeof(raw);
    raw.threads = options.threads;
    raw.backend = static_cast<tsr_backend>(options.backend);
    raw.cache_mebibytes = options.cache_mebibytes;
    raw.memory_limit = options.memory_limit;
    if (options.allocator != nullptr) {
      raw.allocate = allocate;
      raw.deallocate = deallocate;
      raw.allocator_state = options.allocator;
    }
    if (options.scheduler != nullptr) {
      raw.parallel_for = parallel_for;
      raw.parallel_state = options.scheduler;
    }
    check(tsr_context_create(&raw, &raw_));
  }

  /// The most threads that one call uses.
  [[nodiscard]] std::int32_t threads() const noexcept {
    return has_value() ? tsr_context_threads(raw_) : 0;
  }

 private:
  static void* allocate(void* allocator, std::size_t bytes) noexcept {
    try {
      return static_cast<Allocator*>(allocator)->allocate(bytes);
    } catch (...) {
      return nullptr;
    }
  }

  static void deallocate(void* allocator, void* block, std::size_t bytes) noexcept {
    static_cast<Allocator*>(allocator)->deallocate(block, bytes);
  }

  static void parallel_for(void* scheduler, std::int32_t count, tsr_task task,
                           void* argument) noexcept {
    static_cast<Scheduler*>(scheduler)->parallel_for(count, task, argument);
  }
};

namespace detail {

inline thread_local const Context* current_context = nullptr;

}  // namespace detail

/// While it lives, this thread's operators, and its calls that name no context, use `context`.
/// Scopes nest, so do not keep one across a coroutine's suspension.
class Scope {
 public:
  [[nodiscard]] explicit Scope(const Context& context) noexcept
      : outer_(std::exchange(detail::current_context, &context)) {}
  explicit Scope(const Context&&) = delete;
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { detail::current_context = outer_; }

 private:
  const Context* outer_;
};

/// The context of one call. By default it is the innermost Scope's, and outside any the library's
/// own, which uses the calling thread alone.
class ContextRef : detail::Borrowed {
 public:
  ContextRef() {
    if (const Context* current = detail::current_context) raw_ = required(*current);
  }

  template <std::convertible_to<const Context&> Given>
  ContextRef(const Given& context) : raw_(required(context)) {}

  /// A null pointer is the library's own. This is a template so that it refuses a stray 0.
  template <std::same_as<tsr_context> Raw>
  ContextRef(Raw* raw) noexcept : raw_(raw) {}

  [[nodiscard]] tsr_context* get() const noexcept { return raw_; }

 private:
  // C would take null for its own context, and so drop the limits that the caller had set.
  static tsr_context* required(const Context& context) {
    if (!context.has_value()) detail::fail(Status::invalid_argument, "the Context is null");
    return context.get();
  }

  tsr_context* raw_ = nullptr;
};

/// Frees the blocks and FFT plans that a context keeps.
inline void trim(ContextRef context = {}) { tsr_context_trim(context.get()); }

}  // namespace tsr
