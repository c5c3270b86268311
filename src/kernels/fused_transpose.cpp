#include "kernels/fused_transpose.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fused_transpose.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"
#include "kernels/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

FusedTransposeKernel find_fused_transpose(int32_t /*op*/, DType /*dtype*/,
                                          bool /*turned_is_first*/) {
  return nullptr;
}

#else

namespace {

template <class Op, bool kTurnedIsFirst, class T, class D>
HWY_INLINE void combine(Simd<T, D> s, hn::Vec<D> turned, const std::byte* straight,
                        std::byte* result) {
  const auto other = s.load(reinterpret_cast<const T*>(straight));
  s.store(kTurnedIsFirst ? Op::apply(s, turned, other) : Op::apply(s, other, turned),
          reinterpret_cast<T*>(result));
}

template <class Op, class T, bool kTurnedIsFirst>
HWY_INLINE void apply_to_rows(const FusedTransposeTiles& given, int64_t rows, int64_t columns) {
  using Wide = Simd<T, SquaresTag<T>>;
  using One = Simd<T, hn::CappedTag<T, 1>>;
  constexpr int64_t kHeight = kSquareSide<T>;
  constexpr int64_t kWidth = Wide::kLanes;
  // Copies, which no store through a vector pointer can alias.
  const Tile straight{given.straight.start, given.straight.row_step, sizeof(T)};
  const Tile turned{given.turned.start, sizeof(T), given.turned.column_step};
  const Tile result{given.result.start, given.result.row_step, sizeof(T)};

  const int64_t whole_rows = rows - rows % kHeight;
  const int64_t whole_columns = columns - columns % kWidth;
  for (int64_t column = 0; column < whole_columns; column += kWidth) {
    for (int64_t row = 0; row < whole_rows; row += kHeight) {
      const auto lines = load_turned(Wide::d, turned.corner(row, column));
      for (int64_t i = 0; i < kHeight; ++i) {
        combine<Op, kTurnedIsFirst>(Wide(), lines[i], straight.at(row + i, column),
                                    result.at(row + i, column));
      }
    }
  }
  // Squares that overlapped would apply the operation twice to a result that is also an input.
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = row < whole_rows ? whole_columns : 0; column < columns; ++column) {
      combine<Op, kTurnedIsFirst>(One(),
                                  One::load(reinterpret_cast<const T*>(turned.at(row, column))),
                                  straight.at(row, column), result.at(row, column));
    }
  }
}

// With so few rows, a loop over them would be a third of the instructions.
template <class Op, class T, bool kTurnedIsFirst>
void transpose_and_apply(const FusedTransposeTiles& tiles, int64_t rows, int64_t columns) {
  if (rows == kFewTransposedRows) {
    return apply_to_rows<Op, T, kTurnedIsFirst>(tiles, kFewTransposedRows, columns);
  }
  apply_to_rows<Op, T, kTurnedIsFirst>(tiles, rows, columns);
}

template <class T, bool kTurnedIsFirst>
FusedTransposeKernel find_operation(int32_t op) {
  switch (op) {
    case TSR_ADD:
      return transpose_and_apply<Add, T, kTurnedIsFirst>;
    case TSR_SUBTRACT:
      return transpose_and_apply<Subtract, T, kTurnedIsFirst>;
    case TSR_MULTIPLY:
      return transpose_and_apply<Multiply, T, kTurnedIsFirst>;
    case TSR_DIVIDE:
      return transpose_and_apply<Divide, T, kTurnedIsFirst>;
    default:
      return nullptr;
  }
}

}  // namespace

FusedTransposeKernel find_fused_transpose(int32_t op, DType dtype, bool turned_is_first) {
  if (dtype == DType::float32) {
    return turned_is_first ? find_operation<float, true>(op) : find_operation<float, false>(op);
  }
  if (dtype != DType::float64) return nullptr;
  return turned_is_first ? find_operation<double, true>(op) : find_operation<double, false>(op);
}

#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

FusedTransposeKernel fused_transpose_kernel(Isa isa, int32_t op, DType dtype,
                                            bool turned_is_first) {
  return TENSOR_DISPATCH(isa, find_fused_transpose)(op, dtype, turned_is_first);
}

}  // namespace tensor::kernels
#endif
