#pragma once

#include <exception>

namespace tensor::io {

// Carries an exception around C code, which it must not unwind through.
class HeldError {
 public:
  // Whether `body` ran to its end. Once one has failed, no other starts.
  template <class Body>
  bool attempt(const Body& body) noexcept {
    try {
      if (!error_) body();
    } catch (...) {
      error_ = std::current_exception();
    }
    return !error_;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::exception_ptr error_;
};

}  // namespace tensor::io
