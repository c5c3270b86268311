#include "kernels/fft/runs.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/runs.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/registers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {
namespace {

// For the ends of runs.
template <class T>
using OneLane = hn::CappedTag<T, 1>;

// Complex numbers k, k + 1 and so on.
template <class D>
HWY_INLINE Complex<hn::Vec<D>> load_at(D d, const std::byte* run, int64_t k) {
  constexpr int64_t kSize = sizeof(hn::TFromD<D>);
  constexpr Form kForm = hn::MaxLanes(D()) == 1 ? Form::split : Form::interleaved;
  return load_row(d, kForm, run + 2 * k * kSize, kSize);
}

template <class D>
HWY_INLINE void store_at(Complex<hn::Vec<D>> values, D d, std::byte* run, int64_t k) {
  constexpr int64_t kSize = sizeof(hn::TFromD<D>);
  constexpr Form kForm = hn::MaxLanes(D()) == 1 ? Form::split : Form::interleaved;
  store_row(values, d, kForm, run + 2 * k * kSize, kSize);
}

template <class D>
HWY_INLINE hn::Vec<D> reversed_lanes(D d, hn::Vec<D> values) {
  if constexpr (hn::MaxLanes(D()) > 1) values = hn::Reverse(d, values);
  return values;
}

template <class T>
void multiply_run(const std::byte* from, std::byte* to, Range indices, const std::byte* table,
                  Direction direction) {
  int64_t k = indices.begin;
#if HWY_TARGET != HWY_SCALAR
  // The numbers stay interleaved, and each part is rounded as in the loop below.
  const RowTag<T> d;
  constexpr int64_t kWidth = hn::MaxLanes(d) / 2;
  const auto signs = direction == Direction::forward ? hn::OddEven(hn::Zero(d), hn::SignBit(d))
                                                     : hn::OddEven(hn::SignBit(d), hn::Zero(d));
  for (; k + kWidth <= indices.end; k += kWidth) {
    const auto values = hn::LoadU(d, reinterpret_cast<const T*>(from) + 2 * k);
    const auto factors = hn::LoadU(d, reinterpret_cast<const T*>(table) + 2 * k);
    hn::StoreU(hn::MulAdd(hn::Reverse2(d, values), hn::Xor(hn::DupOdd(factors), signs),
                          hn::Mul(values, hn::DupEven(factors))),
               d, reinterpret_cast<T*>(to) + 2 * k);
  }
#endif
  const OneLane<T> one;
  const Orientation<OneLane<T>> orient(direction);
  for (; k < indices.end; ++k) {
    store_at(load_at(one, from, k) * orient(load_at(one, table, k)), one, to, k);
  }
}

template <class T>
HWY_INLINE void untangle_between(const std::byte* from, std::byte* to, Range indices, int64_t half,
                                 const std::byte* twiddles, Direction direction) {
  constexpr int64_t kSize = 2 * sizeof(T);
  constexpr Form kForm = Form::interleaved;
  const Orientation<RowTag<T>> orient(direction);
  const T factor = untangling_factor<T>(direction);
  int64_t k = indices.begin;
  for (; k + kLanes<T> <= indices.end; k += kLanes<T>) {
    const int64_t opposite = half - k - (kLanes<T> - 1);
    Row<T> low = read_row<T>(kForm, from + k * kSize, 0);
    Row<T> high = reversed(read_row<T>(kForm, from + opposite * kSize, 0));
    untangle_pair(low, high, orient(as_factor(read_row<T>(kForm, twiddles + k * kSize, 0))),
                  hn::Set(RowTag<T>(), factor));
    write_row<T>(low, kForm, to + k * kSize, 0);
    write_row<T>(reversed(high), kForm, to + opposite * kSize, 0);
  }
  const OneLane<T> one;
  const Orientation<OneLane<T>> orient_one(direction);
  for (; k < indices.end; ++k) {
    auto low = load_at(one, from, k);
    auto high = load_at(one, from, half - k);
    untangle_pair(low, high, orient_one(load_at(one, twiddles, k)), hn::Set(one, factor));
    store_at(low, one, to, k);
    store_at(high, one, to, half - k);
  }
}

template <class T>
void untangle_run(const std::byte* from, std::byte* to, Range indices, int64_t half,
                  const std::byte* twiddles, Direction direction) {
  if (indices.begin == 0) {
    const auto* source = reinterpret_cast<const T*>(from);
    auto* target = reinterpret_cast<std::complex<T>*>(to);
    const T first = source[0];
    if (direction == Direction::forward) {
      const T second = source[1];
      target[0] = first + second;
      target[half] = first - second;
    } else {
      target[0] = {first + source[2 * half], first - source[2 * half]};
    }
    ++indices.begin;
  }
  untangle_between<T>(from, to, indices, half, twiddles, direction);
}

template <class D>
HWY_INLINE void mirror_vectors(D d, const std::byte* from, std::byte* to, int64_t count) {
  constexpr int64_t kWidth = hn::MaxLanes(D());
  // The last vector overlaps the one before it.
  for (int64_t next = 0; next < count; next += kWidth) {
    const int64_t k = std::min(next, count - kWidth);
    store_at(conjugate(reversed(load_at(d, from, count - kWidth - k))), d, to, k);
  }
}

template <class T>
void mirror_run(const std::byte* from, std::byte* to, int64_t count) {
  if (count < kLanes<T>) return mirror_vectors(OneLane<T>(), from, to, count);
  mirror_vectors(Tag<T>(), from, to, count);
}

template <class D, class T>
HWY_INLINE int64_t unfold_vectors(D d, const std::byte* from, T* to, Range indices,
                                  int64_t length) {
  constexpr int64_t kWidth = hn::MaxLanes(D());
  int64_t k = indices.begin;
  for (; k + kWidth <= indices.end; k += kWidth) {
    const auto values = load_at(d, from, k);
    hn::StoreU(hn::Sub(values.re, values.im), d, to + k);
    hn::StoreU(reversed_lanes(d, hn::Add(values.re, values.im)), d, to + length - k - (kWidth - 1));
  }
  return k;
}

template <class T>
void unfold_run(const std::byte* from, std::byte* to, Range indices, int64_t length) {
  auto* target = reinterpret_cast<T*>(to);
  if (indices.begin == 0) {
    *target = *reinterpret_cast<const T*>(from);
    ++indices.begin;
  }
  indices.begin = unfold_vectors(Tag<T>(), from, target, indices, length);
  unfold_vectors(OneLane<T>(), from, target, indices, length);
}

template <class T>
constexpr fft::RunKernels kRuns{multiply_run<T>, untangle_run<T>, mirror_run<T>, unfold_run<T>};

}  // namespace

const fft::RunKernels& find_runs(DType precision) {
  return precision == DType::float32 ? kRuns<float> : kRuns<double>;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels::fft {

const RunKernels& run_kernels(Isa isa, DType precision) {
  return TENSOR_DISPATCH(isa, fourier::find_runs)(precision);
}

}  // namespace tensor::kernels::fft
#endif
