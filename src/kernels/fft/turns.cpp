#include "kernels/fft/turns.h"

#include <algorithm>
#include <cstring>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/turns.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {
namespace {

using fft::Turn;

template <class T>
HWY_INLINE void write_turned(Row<T>* square, std::byte* to) {
  transpose_rows<T>(square);
#pragma GCC unroll 8
  for (int i = 0; i < kLanes<T>; ++i) write_packed<T>(square[i], to + i * kRowBytes<T>);
}

template <class T>
void turn_strips(const Turn& given, const std::byte* from, std::byte* to, Direction direction) {
  const Turn turn = given;
  const Orientation<RowTag<T>> orient(direction);
  for (int64_t left = 0; left < turn.width; left += kLanes<T>) {
    std::byte* target = to + std::min(left, turn.width - kLanes<T>) * kRowBytes<T>;
    const int64_t strip = left / kLanes<T> * turn.height;
    for (int64_t top = 0; top < turn.height; top += kLanes<T>, target += turn.jump) {
      const int64_t first = strip + std::min(top, turn.height - kLanes<T>);
      Row<T> square[kLanes<T>];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes<T>; ++i) {
        const int64_t at = (first + i) * kRowBytes<T>;
        square[i] =
            read_packed<T>(from + at) * orient(as_factor(read_packed<T>(turn.twiddles + at)));
      }
      write_turned<T>(square, target);
    }
  }
}

template <class T>
void turn_out(const std::byte* from, std::byte* to, Range columns, int64_t rows,
              const fft::Twiddles& given) {
  constexpr int64_t kSize = 2 * sizeof(T);
  const fft::Twiddles twiddles = given;
  const Orientation<RowTag<T>> orient(twiddles.direction);
  for (int64_t column = columns.begin; column < columns.end; column += kLanes<T>) {
    const int64_t count = std::min(kLanes<T>, columns.end - column);
    const std::byte* by_strip = twiddles.by_strip + column / kLanes<T> * rows * kSize;
    for (int64_t top = 0; top < rows; top += kLanes<T>) {
      const int64_t first = std::max<int64_t>(0, std::min(top, rows - kLanes<T>));
      Row<T> square[kLanes<T>];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes<T>; ++i) {
        const int64_t k = std::min(first + i, rows - 1);
        const Row<T> factor =
            read_packed<T>(twiddles.by_lane + k * kRowBytes<T>) * entry(RowTag<T>(), by_strip, k);
        square[i] = read_packed<T>(from + k * kRowBytes<T>) * orient(as_factor(factor));
      }
      transpose_rows<T>(square);
      const bool is_whole = count == kLanes<T> && rows >= kLanes<T>;
      alignas(T) std::byte edge[kLanes<T> * kRowBytes<T>];
      std::byte* target = is_whole ? to + first * kSize : edge;
      const int64_t step = is_whole ? rows * kSize : kRowBytes<T>;
#pragma GCC unroll 8
      for (int i = 0; i < kLanes<T>; ++i)
        write_row<T>(square[i], Form::interleaved, target + i * step, 0);
      if (is_whole) continue;
      for (int64_t i = 0; i < count; ++i) {
        std::memcpy(to + (i * rows + first) * kSize, edge + i * step,
                    std::min(rows, kLanes<T>) * kSize);
      }
    }
    from += rows * kRowBytes<T>;
    to += count * rows * kSize;
  }
}

// The inverse transform is the forward one with sample q read from row -q, modulo the height.
template <class T>
struct ReadColumns {
  const std::byte* first;
  const std::byte* start;
  int64_t step;

  HWY_INLINE Row<T> operator()(int64_t q) const {
    return read_row<T>(Form::interleaved, q == 0 ? first : start + q * step, 0);
  }
};

template <class T>
struct KeepTwiddled {
  Row<T>* rows;
  const std::byte* twiddles;
  Orientation<RowTag<T>> orient;

  HWY_INLINE void operator()(int64_t q, Row<T> value) const {
    if (q != 0) value = value * orient(as_factor(read_packed<T>(twiddles + q * kRowBytes<T>)));
    rows[q] = value;
  }
};

template <class T, int kHeight>
void transform_and_turn(const Turn& given, const std::byte* from, std::byte* to,
                        Direction direction) {
  constexpr int64_t kSize = 2 * sizeof(T);
  const Turn turn = given;
  const Orientation<RowTag<T>> orient(direction);
  const bool inverse = direction == Direction::inverse;
  const int64_t origin = inverse ? kHeight * turn.width * kSize : 0;
  const int64_t step = (inverse ? -turn.width : turn.width) * kSize;
  const std::byte* twiddles = turn.twiddles;
  for (int64_t left = 0; left < turn.width; left += kLanes<T>) {
    const int64_t column = std::min(left, turn.width - kLanes<T>);
    const std::byte* first = from + column * kSize;
    Row<T> rows[kHeight];
    butterfly<T, kHeight>({}, ReadColumns<T>{first, first + origin, step},
                          KeepTwiddled<T>{rows, twiddles, orient});
#pragma GCC unroll 16
    for (int strip = 0; strip < kHeight / kLanes<T>; ++strip) {
      write_turned<T>(rows + strip * kLanes<T>, to + strip * turn.jump + column * kRowBytes<T>);
    }
    twiddles += kHeight * kRowBytes<T>;
  }
}

// Lanes past the last signal repeat it.
template <class T>
void pack_rows(const std::byte* from, int64_t step, const Strips& target, int64_t count,
               int64_t samples) {
  const Strips to = target;
  for (int64_t strip = 0; count > 0; ++strip, count -= kLanes<T>) {
    for (int64_t top = 0; top < samples; top += kLanes<T>) {
      const int64_t k = std::min(top, samples - kLanes<T>);
      const std::byte* first = from + strip * kLanes<T> * step + 2 * k * sizeof(T);
      Row<T> square[kLanes<T>];
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes<T>; ++i)
        square[i] = read_row<T>(Form::interleaved, first + std::min(i, count - 1) * step, 0);
      transpose_rows<T>(square);
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes<T>; ++i) write_packed<T>(square[i], to.at(strip, k + i));
    }
  }
}

template <class T>
void unpack_rows(const Strips& source, std::byte* to, int64_t step, int64_t count,
                 int64_t samples) {
  const Strips from = source;
  for (int64_t strip = 0; count > 0; ++strip, count -= kLanes<T>) {
    for (int64_t top = 0; top < samples; top += kLanes<T>) {
      const int64_t k = std::min(top, samples - kLanes<T>);
      std::byte* first = to + strip * kLanes<T> * step + 2 * k * sizeof(T);
      Row<T> square[kLanes<T>];
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes<T>; ++i) square[i] = read_packed<T>(from.at(strip, k + i));
      transpose_rows<T>(square);
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes<T>; ++i) {
        if (i < count) write_row<T>(square[i], Form::interleaved, first + i * step, 0);
      }
    }
  }
}

template <class T>
void spread_signal(const std::byte* from, std::byte* to, int64_t count) {
  for (int64_t k = 0; k < count; ++k)
    write_packed<T>(repeated<T>(from + 2 * k * sizeof(T)), to + k * kRowBytes<T>);
}

template <class T>
void collect_signal(const std::byte* from, std::byte* to, int64_t count) {
  constexpr int64_t kImaginary = kPackedForm == Form::split ? kLanes<T> : 1;
  const auto* row = reinterpret_cast<const T*>(from);
  auto* parts = reinterpret_cast<T*>(to);
  for (int64_t k = 0; k < count; ++k, row += 2 * kLanes<T>) {
    const T number[]{row[0], row[kImaginary]};
    std::memcpy(parts + 2 * k, number, sizeof(number));
  }
}

template <class T>
constexpr fft::TurnKernels turns_of() {
  fft::TurnKernels turns{turn_out<T>, turn_strips<T>,   nullptr,
                         nullptr,     spread_signal<T>, collect_signal<T>};
  if constexpr (kPackedForm == Form::interleaved) {
    turns.pack = pack_rows<T>;
    turns.unpack = unpack_rows<T>;
  }
  return turns;
}

template <class T>
constexpr fft::TurnKernels kTurns = turns_of<T>();

template <class T, int kHeight = kLargestEvenRadix>
fft::TurnKernel turning_pass_of(int64_t height) {
  if constexpr (kHeight < std::max<int64_t>(2, kLanes<T>)) {
    return nullptr;
  } else {
    return height == kHeight ? transform_and_turn<T, kHeight>
                             : turning_pass_of<T, kHeight / 2>(height);
  }
}

}  // namespace

const fft::TurnKernels& find_turns(DType precision) {
  return precision == DType::float32 ? kTurns<float> : kTurns<double>;
}

fft::TurnKernel find_turning_pass(DType precision, int64_t height) {
  return precision == DType::float32 ? turning_pass_of<float>(height)
                                     : turning_pass_of<double>(height);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels::fft {

const TurnKernels& turn_kernels(Isa isa, DType precision) {
  return TENSOR_DISPATCH(isa, fourier::find_turns)(precision);
}

TurnKernel turning_pass(Isa isa, DType precision, int64_t height) {
  return TENSOR_DISPATCH(isa, fourier::find_turning_pass)(precision, height);
}

}  // namespace tensor::kernels::fft
#endif
