#pragma once

#include <cstdint>
#include <exception>
#include <new>
#include <type_traits>
#include <utility>

#include "context.hpp"

namespace tsr {

/// A context whose long calls report to `progress(fraction)` about every 10 ms, on the thread that
/// made the call. If that returns true, the call throws Status::cancelled. If it throws, the call
/// stops and throws the same. The threads, memory and limits are those of `origin`.
template <class Progress>
requires detail::OneOf < std::invoke_result_t<Progress&, double>,
bool, void > class Watched {
 public:
  explicit Watched(Progress progress, ContextRef origin = {}) : progress_(std::move(progress)) {
    tsr_context* made = nullptr;
    check(tsr_context_watch(origin.get(), report, &progress_, &made));
    context_.reset(made);
  }

  // C holds the address of `progress_`.
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() = default;

  operator const Context&() const& noexcept { return context_; }
  operator const Context&&() const&& = delete;

 private:
  static std::int32_t report(void* state, double fraction) noexcept {
    Progress& progress = *static_cast<Progress*>(state);
    std::exception_ptr* thrown = nullptr;
    try {
      if constexpr (std::is_void_v<std::invoke_result_t<Progress&, double>>) {
        progress(fraction);
        return 0;
      } else if (!progress(fraction)) {
        return 0;
      }
    } catch (...) {
      thrown = new (std::nothrow) std::exception_ptr(std::current_exception());
    }
    delete std::exchange(detail::thrown_by_progress, thrown);
    return 1;
  }

  mutable Progress progress_;
  Context context_;
};

}  // namespace tsr
