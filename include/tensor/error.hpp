#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

#include "generated/enums.hpp"

namespace tsr {

/// Why a call failed. `what()` names the shapes or values involved.
class Error : public std::runtime_error {
 public:
  Error(Status status, const char* message) : std::runtime_error(message), status_(status) {}

  [[nodiscard]] Status status() const noexcept { return status_; }

 private:
  Status status_;
};

namespace detail {

// What a progress function threw, while C unwinds the call. It is a pointer because a thread-local
// destructor would keep a plugin from being unloaded.
inline thread_local std::exception_ptr* thrown_by_progress = nullptr;

[[noreturn]] inline void fail(Status status, const char* message) { throw Error(status, message); }

[[noreturn]] inline void fail(Status status, const std::string& message) {
  fail(status, message.c_str());
}

[[noreturn]] inline void fail(tsr_error* error) {
  const struct Owner {
    ~Owner() {
      tsr_error_release(error);
      delete cause;
    }
    tsr_error* error;
    std::exception_ptr* cause;
  } owner{error, std::exchange(thrown_by_progress, nullptr)};
  const auto status = static_cast<Status>(tsr_error_status(error));
  if (status == Status::cancelled && owner.cause != nullptr) std::rethrow_exception(*owner.cause);
  throw Error(status, tsr_error_message(error));
}

}  // namespace detail

/// Throws the error that a C function returned, if any, and releases it.
inline void check(tsr_error* error) {
  if (error != nullptr) detail::fail(error);
}

}  // namespace tsr
