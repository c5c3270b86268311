#include "kernels/fusion/machine.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/arithmetic.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fusion/machine.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
namespace {

// Twice this many vectors leave a few registers for operands.
constexpr int64_t kMostVectors = HWY_TARGET == HWY_AVX2 ? 6 : 8;

constexpr int64_t kLeadBytes = 2048;

template <class Op>
struct Reversed {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V a, V b) {
    return Op::apply(s, b, a);
  }
};

struct Replace {
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V /*a*/, V b) {
    return b;
  }
};

struct Square {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V a) {
    return Multiply::apply(s, a, a);
  }
};

// The first and the last kHalf elements of a strip. They overlap unless the strip is full, so one
// pass serves any length from kHalf to twice that, and reads nothing beyond it.
template <class T, int64_t kHalf>
class Accumulator {
  using S = Simd<T, hn::CappedTag<T, std::min<size_t>(kHalf, Simd<T>::kLanes)>>;
  using Vector = typename S::Vector;
  static constexpr int64_t kLanes = S::kLanes;
  static constexpr int kVectors = kHalf / kLanes;

 public:
  struct Strip {
    T* head;
    T* tail;

    HWY_INLINE T* address(int i) const {
      return (i < kVectors ? head : tail) + i % kVectors * kLanes;
    }
    HWY_INLINE Vector at(int i) const { return S::load(address(i)); }
  };

  struct Single {
    Vector value;

    HWY_INLINE explicit Single(const std::byte* place)
        : value(S::broadcast(*reinterpret_cast<const T*>(place))) {}
    HWY_INLINE Vector at(int /*i*/) const { return value; }
  };

  template <class Factor>
  struct Product {
    Strip x;
    Factor y;

    HWY_INLINE Vector at(int i) const { return Multiply::apply(S(), x.at(i), y.at(i)); }
  };

  HWY_INLINE Accumulator() {
#pragma GCC unroll 16
    for (Vector& value : values_) value = hn::Zero(S::d);
  }

  template <class Op, class... Sources>
  HWY_INLINE void apply(const Sources&... sources) {
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kVectors; ++i)
      values_[i] = Op::apply(S(), values_[i], sources.at(i)...);
  }

  HWY_INLINE void store(Strip to) const {
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kVectors; ++i) S::store(values_[i], to.address(i));
  }

  static HWY_INLINE void prefetch(Strip from) {
#pragma GCC unroll 16
    for (size_t at = 0; at < 2 * kHalf * sizeof(T); at += kCacheLine)
      __builtin_prefetch(reinterpret_cast<std::byte*>(from.head) + kLeadBytes + at);
  }

  // Returns whether it could.
  HWY_INLINE bool stream(Strip to) const {
    if constexpr (HWY_ARCH_X86 != 0 && kVectors == kMostVectors) {
      if (reinterpret_cast<uintptr_t>(to.head) % kCacheLine != 0 || to.tail != to.head + kHalf)
        return false;
#pragma GCC unroll 16
      for (int i = 0; i < 2 * kVectors; ++i) hn::Stream(values_[i], S::d, to.address(i));
      return true;
    }
    return false;
  }

 private:
  std::array<Vector, 2 * kVectors> values_;
};

// Finds the operands of the current strip.
template <class T, int64_t kHalf>
struct Position {
  using A = Accumulator<T, kHalf>;

  // The halves of a spill lie side by side, as a load across two recent stores would stall.
  HWY_INLINE typename A::Strip strip(uint16_t operand) const {
    const Tile& tile = operands[operand];
    std::byte* head = tile.start + row * tile.row_step + column * tile.column_step;
    return {reinterpret_cast<T*>(head),
            reinterpret_cast<T*>(head - overlap * tile.column_step) + kHalf};
  }

  HWY_INLINE typename A::Single single(uint16_t operand) const {
    return typename A::Single(operands[operand].start + row * operands[operand].row_step);
  }

  const Tile* operands;
  int64_t overlap;
  int64_t row;
  int64_t column;
};

// Takes the columns [begin, end) of some rows through the code, in strips of `length`.
template <class T, int64_t kHalf, bool kIsFull>
HWY_NOINLINE void run_strips(const MachineCall& call, Range rows, Range columns, int64_t length) {
  using A = Accumulator<T, kHalf>;
  using Strip = typename A::Strip;
  using Single = typename A::Single;
  if constexpr (kIsFull) length = 2 * kHalf;
  Position<T, kHalf> at{call.operands, 2 * kHalf - length, rows.begin, columns.begin};
  A a;
  for (const Instruction* next = call.code;;) {
    const Instruction& now = *next++;
#define TENSOR_BINARY(name, ...)                           \
  case static_cast<int>(Opcode::name):                     \
    a.template apply<__VA_ARGS__>(at.strip(now.operand));  \
    break;                                                 \
  case static_cast<int>(for_single(Opcode::name)):         \
    a.template apply<__VA_ARGS__>(at.single(now.operand)); \
    break;
#define TENSOR_PRODUCT(name, ...)                                                            \
  case static_cast<int>(Opcode::name):                                                       \
    a.template apply<__VA_ARGS__>(                                                           \
        typename A::template Product<Strip>{at.strip(now.operand), at.strip(now.factor)});   \
    break;                                                                                   \
  case static_cast<int>(for_single(Opcode::name)):                                           \
    a.template apply<__VA_ARGS__>(                                                           \
        typename A::template Product<Single>{at.strip(now.operand), at.single(now.factor)}); \
    break;
#define TENSOR_UNARY(name, Op)         \
  case static_cast<int>(Opcode::name): \
    a.template apply<Op>();            \
    break;
    switch (static_cast<int>(now.code)) {
      TENSOR_UNARY(negative, Negative)
      TENSOR_UNARY(abs, Abs)
      TENSOR_UNARY(sqrt, Sqrt)
      TENSOR_UNARY(square, Square)
      TENSOR_BINARY(add, Add)
      TENSOR_BINARY(subtract, Subtract)
      TENSOR_BINARY(subtract_from, Reversed<Subtract>)
      TENSOR_BINARY(multiply, Multiply)
      TENSOR_BINARY(divide, Divide)
      TENSOR_BINARY(divide_into, Reversed<Divide>)
      TENSOR_BINARY(maximum, Maximum)
      TENSOR_BINARY(maximum_reversed, Reversed<Maximum>)
      TENSOR_BINARY(minimum, Minimum)
      TENSOR_BINARY(minimum_reversed, Reversed<Minimum>)
      TENSOR_PRODUCT(add_product, Add)
      TENSOR_PRODUCT(subtract_product, Subtract)
      TENSOR_PRODUCT(subtract_from_product, Reversed<Subtract>)
      case static_cast<int>(Opcode::load):
        a.template apply<Replace>(at.strip(now.operand));
        break;
      case static_cast<int>(Opcode::stream):
        if (call.streams && a.stream(at.strip(now.operand))) break;
        [[fallthrough]];
      case static_cast<int>(Opcode::store):
        a.store(at.strip(now.operand));
        break;
      case static_cast<int>(Opcode::prefetch):
        if (call.prefetches) a.prefetch(at.strip(now.operand));
        break;
      case static_cast<int>(Opcode::stop):
        next = call.code;
        at.column += length;
        if (at.column < columns.end) break;
        at.column = columns.begin;
        if (++at.row == rows.end) return;
        break;
      default:
        __builtin_unreachable();
    }
#undef TENSOR_BINARY
#undef TENSOR_PRODUCT
#undef TENSOR_UNARY
  }
}

// Columns that make at most one strip, by the narrowest accumulator that holds them.
template <class T, int64_t kHalf>
HWY_INLINE void run_short(const MachineCall& call, Range rows, Range columns) {
  if constexpr (kHalf > 1) {
    constexpr int64_t kLanes = Simd<T>::kLanes;
    constexpr int64_t kNext = kHalf > kLanes ? round_up(kHalf / 2, kLanes) : kHalf / 2;
    if (columns.size() <= 2 * kNext) return run_short<T, kNext>(call, rows, columns);
  }
  run_strips<T, kHalf, false>(call, rows, columns, columns.size());
}

template <class T>
void run_machine(const MachineCall& call) {
  constexpr int64_t kHalf = kMostVectors * Simd<T>::kLanes;
  constexpr int64_t kStrip = 2 * kHalf;
  static_assert(kStrip * sizeof(T) <= kSpillBytes);
  if (call.columns <= kStrip) return run_short<T, kHalf>(call, {0, call.rows}, {0, call.columns});
  for (int64_t row = 0; row < call.rows; ++row) {
    std::byte* start = call.aligned->at(row, 0);
    // An extra pass repays itself over a few strips.
    const int64_t begin =
        call.columns < 4 * kStrip ? 0 : (align_to_cache_line(start) - start) / sizeof(T);
    const int64_t end = call.columns - (call.columns - begin) % kStrip;
    if (begin > 0) run_short<T, kCacheLine / sizeof(T) / 2>(call, {row, row + 1}, {0, begin});
    run_strips<T, kHalf, true>(call, {row, row + 1}, {begin, end}, kStrip);
    if (end < call.columns) run_short<T, kHalf>(call, {row, row + 1}, {end, call.columns});
  }
}

}  // namespace

Machine find_machine(DType dtype) {
  if (dtype == DType::float32) return run_machine<float>;
  return dtype == DType::float64 ? run_machine<double> : nullptr;
}
#else
Machine find_machine(DType /*dtype*/) { return nullptr; }
#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

Machine machine_for(Isa isa, DType dtype) { return TENSOR_DISPATCH(isa, find_machine)(dtype); }

}  // namespace tensor::kernels
#endif
