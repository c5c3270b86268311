#include "kernels/fft/rows.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/registers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {
namespace {

// One strip, by value so that stores cannot alias its description.
template <class T>
struct Strip {
  HWY_INLINE Strip(const Strips& strips, int64_t index) : rows(strips.corner(index, 0)) {}

  HWY_INLINE Packet<T> operator[](int64_t row) const {
    return load_row(Tag<T>(), rows.form, rows.at(0, row), rows.imaginary);
  }
  HWY_INLINE void set(int64_t row, Packet<T> values) const {
    store_row(values, Tag<T>(), rows.form, rows.at(0, row), rows.imaginary);
  }
  HWY_INLINE Row<T> read(int64_t row) const {
    return read_row<T>(rows.form, rows.at(0, row), rows.imaginary);
  }
  HWY_INLINE void write(int64_t row, Row<T> values) const {
    write_row<T>(values, rows.form, rows.at(0, row), rows.imaginary);
  }
  HWY_INLINE void set_real(int64_t row, hn::Vec<Tag<T>> values) const {
    hn::StoreU(values, Tag<T>(), reinterpret_cast<T*>(rows.at(0, row)));
  }

  Strips rows;
};

template <class T>
void copy_rows(const Strips& from, const Strips& to, int64_t strips, int64_t rows) {
  for (int64_t strip = 0; strip < strips; ++strip) {
    const Strip<T> source(from, strip);
    const Strip<T> target(to, strip);
    for (int64_t k = 0; k < rows; ++k) target.write(k, source.read(k));
  }
}

// Enough rows of a panel to keep all of a core's requests to memory in flight.
constexpr int64_t kRowsAhead = 8;

template <class T>
void carry_rows(const Tile& source, const Tile& target, int64_t rows, int64_t bytes) {
  const Tag<T> d;
  const Tile from = source;
  const Tile to = target;
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t ahead = std::min(row + kRowsAhead, rows - 1);
    for (int64_t at = 0; at < bytes + static_cast<int64_t>(kCacheLine); at += kCacheLine) {
      __builtin_prefetch(from.at(ahead, 0) + std::min(at, bytes - 1));
      __builtin_prefetch(to.at(ahead, 0) + std::min(at, bytes - 1));
    }
    for (int64_t at = 0; at < bytes; at += kVectorBytes<T>) {
      hn::StoreU(hn::LoadU(d, reinterpret_cast<const T*>(from.at(row, 0) + at)), d,
                 reinterpret_cast<T*>(to.at(row, 0) + at));
    }
  }
}

template <class T>
void multiply_rows(const Strips& from, const Strips& to, int64_t strips, int64_t rows,
                   const std::byte* table, Direction direction) {
  const Orientation<RowTag<T>> orient(direction);
  for (int64_t strip = 0; strip < strips; ++strip) {
    const Strip<T> source(from, strip);
    const Strip<T> target(to, strip);
    for (int64_t k = 0; k < rows; ++k)
      target.write(k, source.read(k) * orient(entry(RowTag<T>(), table, k)));
  }
}

template <class T>
void untangle_rows(const Strips& from, const Strips& to, int64_t strips, int64_t half,
                   const std::byte* twiddles, Direction direction) {
  const Tag<T> d;
  const Orientation<RowTag<T>> orient(direction);
  const auto factor = hn::Set(RowTag<T>(), untangling_factor<T>(direction));
  for (int64_t strip = 0; strip < strips; ++strip) {
    const Strip<T> source(from, strip);
    const Strip<T> target(to, strip);
    const Packet<T> first = source[0];
    if (direction == Direction::forward) {
      target.set(0, {hn::Add(first.re, first.im), hn::Zero(d)});
      target.set(half, {hn::Sub(first.re, first.im), hn::Zero(d)});
    } else {
      const auto last = source[half].re;
      target.set(0, {hn::Add(first.re, last), hn::Sub(first.re, last)});
    }
    for (int64_t k = 1; k <= half / 2; ++k) {
      Row<T> low = source.read(k);
      Row<T> high = source.read(half - k);
      untangle_pair(low, high, orient(entry(RowTag<T>(), twiddles, k)), factor);
      target.write(k, low);
      target.write(half - k, high);
    }
  }
}

template <class T>
void mirror_rows(const Strips& from, const Strips& to, int64_t strips, int64_t length,
                 int64_t radix) {
  for (int64_t strip = 0; strip < strips; ++strip) {
    const Strip<T> source(from, strip);
    const Strip<T> target(to, strip);
    target.set(0, {source[0].re, hn::Zero(Tag<T>())});
    for (int64_t k = 1, remainder = 0; k <= length / 2; ++k) {
      if (++remainder == radix) remainder = 0;
      target.write(k, remainder <= radix / 2 ? source.read(k) : conjugate(source.read(length - k)));
    }
  }
}

template <class T>
void unfold_rows(const Strips& from, const Strips& to, int64_t strips, int64_t length) {
  for (int64_t strip = 0; strip < strips; ++strip) {
    const Strip<T> source(from, strip);
    const Strip<T> target(to, strip);
    target.set_real(0, source[0].re);
    for (int64_t k = 1; k <= length / 2; ++k) {
      const Packet<T> value = source[k];
      target.set_real(k, hn::Sub(value.re, value.im));
      target.set_real(length - k, hn::Add(value.re, value.im));
    }
  }
}

template <class T>
bool are_moderate(const Strips& given, int64_t strips, int64_t rows) {
  const Tag<T> d;
  const Strips values = given;
  const auto least = hn::Set(d, sizeof(T) == sizeof(float) ? 0x1p-60 : 0x1p-900);
  const auto most = hn::Div(hn::Set(d, 1), least);
  for (int64_t strip = 0; strip < strips; ++strip) {
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    for (int64_t k = 0; k < rows; ++k) {
      const auto* parts = reinterpret_cast<const T*>(values.at(strip, k));
      low = hn::Max(low, hn::Abs(hn::LoadU(d, parts)));
      high = hn::Max(high, hn::Abs(hn::LoadU(d, parts + kLanes<T>)));
    }
    for (const auto largest : {low, high}) {
      const auto within = hn::And(hn::Ge(largest, least), hn::Le(largest, most));
      if (!hn::AllTrue(d, hn::Or(within, hn::Eq(largest, hn::Zero(d))))) return false;
    }
  }
  return true;
}

template <class T>
constexpr fft::RowKernels kRows{kLanes<T>,      kPackedForm,      kLargestEvenRadix, copy_rows<T>,
                                carry_rows<T>,  multiply_rows<T>, untangle_rows<T>,  mirror_rows<T>,
                                unfold_rows<T>, are_moderate<T>};

}  // namespace

const fft::RowKernels& find_rows(DType precision) {
  return precision == DType::float32 ? kRows<float> : kRows<double>;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels::fft {

const RowKernels& row_kernels(Isa isa, DType precision) {
  return TENSOR_DISPATCH(isa, fourier::find_rows)(precision);
}

}  // namespace tensor::kernels::fft
#endif
