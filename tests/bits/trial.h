#pragma once

// Nothing here uses Criterion, so that a cross compiler can build it as it stands.

#include <tensor.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace bits {

using Shape = std::initializer_list<int64_t>;

// Ends the program with the error's message, unless it is null.
void must(tsr_error* error);

// Makes tensors of one dtype, which live as long as it does, and hashes results.
class Trial {
 public:
  Trial(tsr_context* context, tsr_dtype dtype) : context_(context), dtype_(dtype) {}
  ~Trial() { tsr_release_many(tensors_.size(), tensors_.data()); }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  tsr_context* context() const { return context_; }
  tsr_dtype dtype() const { return dtype_; }
  uint64_t hash() const { return hash_; }

  // Calls a function whose last parameter is `out`.
  template <class Function, class... Arguments>
  tsr_tensor* make(Function function, Arguments... arguments) {
    tsr_tensor* out = nullptr;
    must(function(arguments..., &out));
    tensors_.push_back(out);
    return out;
  }

  tsr_tensor* zeros(tsr_dtype dtype, Shape shape);
  // Every bit at random, so that floats overflow, underflow and are NaN.
  tsr_tensor* any_bits(tsr_dtype dtype, Shape shape);
  // Floats in (-2, 2), whose sums round at every step. Integers have any bits.
  tsr_tensor* ordinary(tsr_dtype dtype, Shape shape);
  tsr_tensor* ordinary(Shape shape) { return ordinary(dtype_, shape); }
  // A vector of the values at the edges of the dtype.
  tsr_tensor* special();

  // Adds a result's dtype, shape and elements to the hash. All NaNs count as one.
  void record(const tsr_tensor* result);

 private:
  uint64_t next_bits();

  tsr_context* context_;
  tsr_dtype dtype_;
  uint64_t state_ = 0;
  uint64_t hash_ = 0;
  std::vector<tsr_tensor*> tensors_;
};

// Calls whose results have one golden hash for each dtype.
struct Group {
  const char* name;
  void (*run)(Trial&);
  std::span<const tsr_dtype> dtypes;
};

std::span<const Group> groups();

}  // namespace bits
