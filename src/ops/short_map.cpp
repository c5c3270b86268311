#include "ops/short_map.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>

#include "iter/pace.h"
#include "iter/short_loop.h"
#include "kernels/operations.h"
#include "ops/recipes.h"

namespace tensor::short_way {
namespace {

// No operation on this many elements is worth a second thread.
constexpr int64_t kNeverShared = 1024;

bool is_short(const Context& context, int64_t size) {
  return size > 0 && size <= (context.threads() == 1 ? kStretchElements : kNeverShared) &&
         context.backend() != TSR_BACKEND_ONEDNN;
}

// What a recipe comes to if it casts and checks nothing. It is learnt at its first use, by any
// number of threads at once, since they all store the same.
class PlainRecipe {
 public:
  // Null if the recipe is not plain. Refuses what the long way does.
  static const PlainRecipe* find(Isa isa, int32_t op, size_t inputs, DType dtype) {
    static constinit PlainRecipe known[kIsaCount][kernels::kOperationCodes][kDTypes.size()];
    if (static_cast<size_t>(op) >= kernels::kOperationCodes) return nullptr;
    PlainRecipe& recipe = known[static_cast<size_t>(isa)][op][index_of(dtype)];
    if (recipe.inputs_.load(std::memory_order_acquire) != inputs)
      recipe.learn(isa, op, inputs, dtype);
    return recipe.kernel(0) != nullptr ? &recipe : nullptr;
  }

  kernels::MapKernel kernel(size_t singles) const {
    return kernels_[singles].load(std::memory_order_relaxed);
  }
  DType gives() const { return gives_.load(std::memory_order_relaxed); }

 private:
  [[gnu::cold, gnu::noinline]] void learn(Isa isa, int32_t op, size_t inputs, DType dtype) {
    const MapRecipe recipe =
        inputs == 1 ? unary_recipe(isa, op, dtype) : binary_recipe(isa, op, dtype, dtype);
    if (recipe.takes == dtype && recipe.gives == recipe.rounds_to && recipe.check == nullptr) {
      for (size_t singles = 0; singles < kernels_.size(); ++singles)
        kernels_[singles] = recipe.kernels[singles];
      gives_ = recipe.gives;
    }
    inputs_ = inputs;
  }

  std::array<std::atomic<kernels::MapKernel>, 3> kernels_{};
  std::atomic<DType> gives_;
  std::atomic<uint8_t> inputs_ = 0;  // 0 until it is learnt
};

// The commonest calls take two tensors of the result's dtype, all contiguous. Their kernels are
// kept here once found, so that such a call needs no other to find one. Threads that race store the
// same.
std::atomic<kernels::MapKernel>& kept_kernel(const Context& context, tsr_binary_op op,
                                             DType dtype) {
  static constinit std::atomic<kernels::MapKernel> kept[kernels::kOperationCodes][16][4];
  static_assert(kDTypes.size() <= 16 && kIsaCount <= 4);
  return kept[op][index_of(dtype)][static_cast<size_t>(context.isa_limit())];
}

// Whether a kernel may read all of x while it writes the result. Both are contiguous.
bool is_safe(const Tensor& x, const Tensor& result) {
  if (x.data == result.data) return x.dtype == result.dtype && x.size() == result.size();
  const auto from = reinterpret_cast<uintptr_t>(x.data);
  const auto to = reinterpret_cast<uintptr_t>(result.data);
  return from < to ? from + x.size() * x.element_size() <= to
                   : to + result.size() * result.element_size() <= from;
}

// Whether x, which broadcasts to the result, serves a kernel where it lies.
bool is_run(const Tensor& x, const Tensor& result) {
  return x.size() == result.size() && x.is_contiguous() && is_safe(x, result);
}

bool fits_buffer(const Tensor& x) { return x.size() <= kShortElements && x.rank() <= kShortRank; }

// The operand that has the answer's shape, or null if neither has.
const Tensor* larger_of(const Tensor& a, const Tensor& b) {
  if (broadcasts_to(b.shape, a.shape)) return &a;
  return broadcasts_to(a.shape, b.shape) ? &b : nullptr;
}

// A weak scalar as the dtype of the tensor beside it, in the common cases that need no widening.
class Number {
 public:
  bool convert(Scalar scalar, DType dtype) {
    if (scalar.dtype == DType::float64) {
      const auto value = read<double>(scalar);
      if (dtype == DType::float64) return keep(value);
      const double size = std::abs(value);
      return dtype == DType::float32 && (size == 0 || (size >= 0x1p-126 && size <= 0x1p127)) &&
             keep(static_cast<float>(value));
    }
    if (scalar.dtype == DType::float32) return dtype == DType::float32 && keep(read<float>(scalar));
    if (scalar.dtype != DType::int64 && scalar.dtype != DType::int32) return false;
    const int64_t value =
        scalar.dtype == DType::int64 ? read<int64_t>(scalar) : read<int32_t>(scalar);
    const auto narrow = static_cast<int32_t>(value);
    if (dtype == DType::int64) return keep(value);
    if (narrow != value) return false;
    if (dtype == DType::float64) return keep(static_cast<double>(narrow));
    if (dtype == DType::float32) return keep(static_cast<float>(narrow));
    return dtype == DType::int32 && keep(narrow);
  }

  const std::byte* data() const { return bytes_.data(); }

 private:
  template <class T>
  static T read(Scalar scalar) {
    T value;
    std::memcpy(&value, scalar.value, sizeof(value));
    return value;
  }

  bool keep(auto value) {
    std::memcpy(bytes_.data(), &value, sizeof(value));
    return true;
  }

  alignas(double) std::array<std::byte, sizeof(double)> bytes_;
};

// One or two inputs, each a tensor or else a number.
class Call {
 public:
  Call(Context& context, tsr_unary_op op, const Tensor& x) : tensors_{&x, nullptr}, largest_(&x) {
    if (!x.is_number()) find_recipe(context, op, 1);
  }

  Call(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar, uint32_t flags)
      : tensors_{flags != 0 ? nullptr : &x, flags != 0 ? &x : nullptr},
        largest_(&x),
        singles_(flags != 0 ? 0b01 : 0b10) {
    if ((flags & ~TSR_SCALAR_FIRST) == 0 && !x.is_number() && number_.convert(scalar, x.dtype))
      find_recipe(context, op, 2);
  }

  Call(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b)
      : tensors_{&a, &b}, largest_(larger_of(a, b)) {
    if (a.dtype == b.dtype && largest_ != nullptr) find_recipe(context, op, 2);
    if (kernel_ == nullptr || gives_ != a.dtype) return;
    auto& kept = kept_kernel(context, op, a.dtype);
    if (kept.load(std::memory_order_relaxed) == nullptr) kept = kernel_;
  }

  Ref<Tensor> evaluate(Context& context) const {
    const auto needs_no_buffer = [&](const Tensor* x) {
      return x == nullptr || (x->size() == largest_->size() && x->is_contiguous());
    };
    if (kernel_ == nullptr) return {};
    const bool is_direct = needs_no_buffer(tensors_[0]) && needs_no_buffer(tensors_[1]);
    if (!is_direct && !fits_buffer(*largest_)) return {};
    Ref<Tensor> result = Tensor::empty(context.heap(), gives_, largest_->shape);
    is_direct ? run(*result) : run_through_buffers(*result);
    return result;
  }

  bool evaluate_into(const Tensor& result) const {
    const auto needs_no_buffer = [&](const Tensor* x) {
      return x == nullptr || is_run(*x, result);
    };
    if (kernel_ == nullptr || result.dtype != gives_ ||
        !same_extents(largest_->shape, result.shape) || !result.is_writable()) {
      return false;
    }
    if (result.is_contiguous() && needs_no_buffer(tensors_[0]) && needs_no_buffer(tensors_[1])) {
      run(result);
    } else if (fits_buffer(result)) {
      run_through_buffers(result);
    } else {
      return false;
    }
    return true;
  }

 private:
  void find_recipe(const Context& context, int32_t op, size_t inputs) {
    if (!is_short(context, largest_->size())) return;
    const PlainRecipe* recipe = PlainRecipe::find(context.isa(), op, inputs, largest_->dtype);
    if (recipe == nullptr) return;
    kernel_ = recipe->kernel(singles_);
    gives_ = recipe->gives();
  }

  std::array<const std::byte*, 2> sources() const {
    return {tensors_[0] != nullptr ? tensors_[0]->data : number_.data(),
            tensors_[1] != nullptr ? tensors_[1]->data : number_.data()};
  }

  void run(const Tensor& result) const { kernel_(sources().data(), result.data, result.size()); }

  void run_through_buffers(const Tensor& result) const {
    run_buffered(kernel_, tensors_[0], tensors_[1], number_.data(), result);
  }

  // Kept apart, so that the other calls do not pay for its stack frame.
  [[gnu::noinline]] static void run_buffered(kernels::MapKernel kernel, const Tensor* a,
                                             const Tensor* b, const std::byte* number,
                                             const Tensor& result) {
    std::array<ShortBuffer, 3> buffers;
    const auto source = [&](const Tensor* x, ShortBuffer& buffer) -> const std::byte* {
      if (x == nullptr) return number;
      if (result.is_contiguous() ? is_run(*x, result)
                                 : x->size() == result.size() && x->is_contiguous()) {
        return x->data;
      }
      ShortLoop(*x, result.shape).pack(buffer.bytes.data());
      return buffer.bytes.data();
    };
    const std::array inputs{source(a, buffers[0]), source(b, buffers[1])};
    if (result.is_contiguous()) return kernel(inputs.data(), result.data, result.size());
    kernel(inputs.data(), buffers[2].bytes.data(), result.size());
    ShortLoop(result, result.shape).unpack(buffers[2].bytes.data());
  }

  std::array<const Tensor*, 2> tensors_;
  const Tensor* largest_;
  size_t singles_ = 0;
  Number number_;
  kernels::MapKernel kernel_ = nullptr;  // null if the call is not for the short way
  DType gives_ = DType::boolean;
};

// With more, repeating b in a buffer costs less than a kernel call for each row.
constexpr int64_t kMostRows = 16;

// Null unless the kernel is kept, and b has the shape of a's last axes, and a few such rows.
kernels::MapKernel plain_kernel(const Context& context, tsr_binary_op op, const Tensor& a,
                                const Tensor& b) {
  if (static_cast<size_t>(op) >= kernels::kOperationCodes || a.dtype != b.dtype ||
      b.rank() - 1 >= a.rank() || !a.is_contiguous() || !b.is_contiguous() ||
      static_cast<uint64_t>(a.size() - 1) >= kNeverShared || a.size() > kMostRows * b.size() ||
      context.backend() == TSR_BACKEND_ONEDNN) {
    return nullptr;
  }
  const int64_t* length = a.shape.data() + a.rank();
  size_t axis = b.rank();
  do {
    if (*--length != b.shape[--axis]) return nullptr;
  } while (axis > 0);
  return kept_kernel(context, op, a.dtype).load(std::memory_order_relaxed);
}

// Whether the result is laid out as a is, and lies either where an input does or apart from it.
bool can_take(const Tensor& result, const Tensor& a, const Tensor& b) {
  if (result.dtype != a.dtype || !result.is_contiguous() || !result.is_writable() ||
      !same_extents(a.shape, result.shape)) {
    return false;
  }
  const auto bytes = static_cast<uintptr_t>(a.size() * a.element_size());
  const auto clears = [&](const Tensor& x) {
    const uintptr_t gap =
        reinterpret_cast<uintptr_t>(x.data) - reinterpret_cast<uintptr_t>(result.data);
    return gap + bytes - 1 >= 2 * bytes - 1 || (gap == 0 && x.size() == a.size());
  };
  return clears(a) && clears(b);
}

[[gnu::noinline]] void run_rows(kernels::MapKernel kernel, const Tensor& a, const Tensor& b,
                                std::byte* result) {
  const int64_t length = b.size();
  const int64_t step = length * b.element_size();
  const std::byte* end = result + a.size() * a.element_size();
  for (std::array<const std::byte*, 2> rows{a.data, b.data}; result != end; result += step) {
    kernel(rows.data(), result, length);
    rows[0] += step;
  }
}

void run_plain(kernels::MapKernel kernel, const Tensor& a, const Tensor& b, std::byte* result) {
  if (a.size() != b.size()) return run_rows(kernel, a, b, result);
  kernel(std::array<const std::byte*, 2>{a.data, b.data}.data(), result, a.size());
}

[[gnu::flatten, gnu::noinline]] Ref<Tensor> any_binary(Context& context, tsr_binary_op op,
                                                       const Tensor& a, const Tensor& b) {
  if (b.is_number()) return binary_scalar(context, op, a, scalar_in(b), 0);
  if (a.is_number()) return binary_scalar(context, op, b, scalar_in(a), TSR_SCALAR_FIRST);
  return Call(context, op, a, b).evaluate(context);
}

[[gnu::flatten, gnu::noinline]] bool any_binary_into(Context& context, tsr_binary_op op,
                                                     const Tensor& a, const Tensor& b,
                                                     Tensor& result) {
  if (b.is_number()) return binary_scalar_into(context, op, a, scalar_in(b), 0, result);
  if (a.is_number())
    return binary_scalar_into(context, op, b, scalar_in(a), TSR_SCALAR_FIRST, result);
  return Call(context, op, a, b).evaluate_into(result);
}

[[gnu::noinline]] void copy_through_buffer(const Tensor& x, const Tensor& result) {
  ShortBuffer buffer;
  ShortLoop(x, result.shape).pack(buffer.bytes.data());
  ShortLoop(result, result.shape).unpack(buffer.bytes.data());
}

}  // namespace

// Each is flattened, because these calls notice every frame.

[[gnu::flatten]] Ref<Tensor> unary(Context& context, tsr_unary_op op, const Tensor& x) {
  return Call(context, op, x).evaluate(context);
}

[[gnu::flatten]] bool unary_into(Context& context, tsr_unary_op op, const Tensor& x,
                                 Tensor& result) {
  return Call(context, op, x).evaluate_into(result);
}

[[gnu::flatten, gnu::noinline]] Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op,
                                                          const Tensor& x, Scalar scalar,
                                                          uint32_t flags) {
  return Call(context, op, x, scalar, flags).evaluate(context);
}

[[gnu::flatten, gnu::noinline]] bool binary_scalar_into(Context& context, tsr_binary_op op,
                                                        const Tensor& x, Scalar scalar,
                                                        uint32_t flags, Tensor& result) {
  return Call(context, op, x, scalar, flags).evaluate_into(result);
}

[[gnu::flatten]] Ref<Tensor> binary(Context& context, tsr_binary_op op, const Tensor& a,
                                    const Tensor& b) {
  const kernels::MapKernel kernel = plain_kernel(context, op, a, b);
  if (kernel == nullptr) return any_binary(context, op, a, b);
  Ref<Tensor> result = Tensor::empty_like(context.heap(), a);
  run_plain(kernel, a, b, result->data);
  return result;
}

[[gnu::flatten]] bool binary_into(Context& context, tsr_binary_op op, const Tensor& a,
                                  const Tensor& b, Tensor& result) {
  const kernels::MapKernel kernel = plain_kernel(context, op, a, b);
  if (kernel == nullptr || !can_take(result, a, b))
    return any_binary_into(context, op, a, b, result);
  run_plain(kernel, a, b, result.data);
  return true;
}

bool copy_into(const Tensor& x, Tensor& result) {
  if (x.dtype != result.dtype || x.dtype == DType::boolean || result.size() == 0 ||
      result.size() > kNeverShared || !broadcasts_to(x.shape, result.shape) ||
      !result.is_writable()) {
    return false;
  }
  if (x.size() == result.size() && x.is_contiguous() && result.is_contiguous()) {
    std::memmove(result.data, x.data, x.size() * x.element_size());
  } else if (fits_buffer(result)) {
    copy_through_buffer(x, result);
  } else {
    return false;
  }
  return true;
}

}  // namespace tensor::short_way
