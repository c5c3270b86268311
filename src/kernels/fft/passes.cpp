#include "kernels/fft/passes.h"

#include <numbers>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/passes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {
namespace {

using fft::Blocks;
using fft::Ending;
using fft::Pass;
using fft::PassKernels;

// Interleaved rows are a tensor's columns. They lie too far apart for the processor to fetch ahead,
// but the next strip's are alongside.
template <class T, Form kForm>
HWY_INLINE void fetch_next_strip(const std::byte* row) {
  if constexpr (kForm == Form::interleaved) __builtin_prefetch(row + 2 * kRowBytes<T> - 1);
}

template <class T, Form kForm>
struct Read {
  const std::byte* start;
  int64_t step;
  int64_t imaginary;

  HWY_INLINE Row<T> operator()(int64_t q) const {
    fetch_next_strip<T, kForm>(start + q * step);
    return read_row<T>(kForm, start + q * step, imaginary);
  }
};

template <class T>
struct ReadPacked {
  const std::byte* start;
  int64_t step;

  HWY_INLINE Row<T> operator()(int64_t q) const { return read_packed<T>(start + q * step); }
};

template <class T>
struct WriteTwiddled {
  std::byte* start;
  int64_t step;
  const std::byte* twiddles;

  HWY_INLINE void operator()(int64_t q, Row<T> value) const {
    if (q != 0) value = value * entry(RowTag<T>(), twiddles, q - 1);
    write_packed<T>(value, start + q * step);
  }
};

template <class T, Form kForm>
struct WriteScaled {
  std::byte* first;  // where output 0 goes, which may be out of line with the others
  std::byte* start;
  int64_t step;
  int64_t imaginary;
  hn::Vec<RowTag<T>> scale;

  HWY_INLINE void operator()(int64_t q, Row<T> value) const {
    std::byte* row = q == 0 ? first : start + q * step;
    fetch_next_strip<T, kForm>(row);
    write_row<T>(scaled(value, scale), kForm, row, imaginary);
  }
};

// The kernels copy their arguments, which their stores could otherwise alias.
template <class T, int kRadix, class Source>
HWY_INLINE void split_block(const Pass& pass, Source read, std::byte* to) {
  const int64_t twiddle_bytes = ((kRadix == kAnyOdd ? pass.radix : kRadix) - 1) * 2 * sizeof(T);
  const int64_t step = read.step;
  read.step *= pass.span;
  for (int64_t j = 0; j < pass.span; ++j, read.start += step) {
    butterfly<T, kRadix>(pass, read,
                         WriteTwiddled<T>{to + j * kRowBytes<T>, pass.span * kRowBytes<T>,
                                          pass.twiddles + j * twiddle_bytes});
  }
}

template <class T, int kRadix, Form kForm>
void first_pass(const Pass& given, const Strips& source, const Blocks& target) {
  const Pass pass = given;
  const Strips from = source;
  const Blocks to = target;
  for (int64_t strip = 0; strip < to.strips; ++strip) {
    split_block<T, kRadix>(pass, Read<T, kForm>{from.at(strip, 0), from.step, from.imaginary},
                           to.start + strip * to.jump);
  }
}

template <class T, int kRadix>
void middle_pass(const Pass& given, const Blocks& target) {
  const Pass pass = given;
  const Blocks blocks = target;
  for (int64_t strip = 0; strip < blocks.strips; ++strip) {
    std::byte* rows = blocks.start + strip * blocks.jump;
    for (int64_t block = 0; block < blocks.count; ++block) {
      split_block<T, kRadix>(pass, ReadPacked<T>{rows, kRowBytes<T>}, rows);
      rows += pass.radix * pass.span * kRowBytes<T>;
    }
  }
}

// The inverse transform is the forward one with frequency k written to row -k, modulo the length.
template <class T, int kRadix, Form kForm>
void last_pass(const Pass& given, const Blocks& source, const Strips& target,
               const Ending& ending) {
  const Pass pass = given;
  const Blocks from = source;
  const Strips to = target;
  const int64_t* frequencies = ending.frequencies;
  const int64_t radix = kRadix == kAnyOdd ? pass.radix : kRadix;
  const bool inverse = ending.direction == Direction::inverse;
  const int64_t origin = inverse ? ending.length * to.step : 0;
  const int64_t step = inverse ? -to.step : to.step;
  const int64_t output_step = ending.length / radix * step;
  const auto scale = hn::Set(RowTag<T>(), static_cast<T>(ending.scale));
  for (int64_t strip = 0; strip < from.strips; ++strip) {
    const std::byte* rows = from.start + strip * from.jump;
    std::byte* spectrum = to.at(strip, 0);
    for (int64_t block = 0; block < from.count; ++block, rows += radix * kRowBytes<T>) {
      const int64_t frequency = frequencies[block];
      std::byte* start = spectrum + (origin + frequency * step);
      butterfly<T, kRadix>(pass, ReadPacked<T>{rows, kRowBytes<T>},
                           WriteScaled<T, kForm>{frequency == 0 ? spectrum : start, start,
                                                 output_step, to.imaginary, scale});
    }
  }
}

template <class T, int kRadix>
constexpr PassKernels kPasses{
    {first_pass<T, kRadix, Form::split>, first_pass<T, kRadix, Form::interleaved>},
    middle_pass<T, kRadix>,
    {last_pass<T, kRadix, Form::split>, last_pass<T, kRadix, Form::interleaved>}};

template <class T>
const PassKernels& passes_of(int64_t radix) {
  switch (radix) {
    case 2:
      return kPasses<T, 2>;
    case 3:
      return kPasses<T, 3>;
    case 4:
      return kPasses<T, 4>;
    case 5:
      return kPasses<T, 5>;
    case 7:
      return kPasses<T, 7>;
    case 8:
      return kPasses<T, 8>;
    case 9:
      return kPasses<T, 9>;
    case 16:  // asked for only where it is the largest
      return kPasses<T, kLargestEvenRadix>;
    default:
      return kPasses<T, kAnyOdd>;
  }
}

}  // namespace

const PassKernels& find_passes(DType precision, int64_t radix) {
  return precision == DType::float32 ? passes_of<float>(radix) : passes_of<double>(radix);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels::fft {

const PassKernels& pass_kernels(Isa isa, DType precision, int64_t radix) {
  return TENSOR_DISPATCH(isa, fourier::find_passes)(precision, radix);
}

}  // namespace tensor::kernels::fft
#endif
