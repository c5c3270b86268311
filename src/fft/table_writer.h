#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "core/dtype.h"
#include "kernels/fft/rows.h"
#include "runtime/context.h"

namespace tensor::fft {

// exp(-2 pi i k / n), for 0 <= k < n. Each part is within one unit in the last place.
std::complex<double> root_of_unity(int64_t k, int64_t n);

// exp(-pi i k^2 / n), as accurately.
std::complex<double> chirp_at(int64_t k, int64_t n);

// Lays a plan's tables out in one block. A plan is built twice: with no block, to measure it, and
// then in earnest.
class TableWriter {
 public:
  TableWriter(Context& context, DType precision, std::byte* block)
      : context_(context), precision_(precision), block_(block) {}

  Context& context() const { return context_; }
  DType precision() const { return precision_; }
  const kernels::fft::RowKernels& rows() const {
    return kernels::fft::row_kernels(context_.isa(), precision_);
  }
  bool measures() const { return block_ == nullptr; }
  int64_t bytes() const { return bytes_; }

  // Null while measuring.
  std::byte* reserve(int64_t bytes) {
    std::byte* start = measures() ? nullptr : block_ + bytes_;
    bytes_ += round_up(bytes, kCacheLine);
    return start;
  }

  // The complex numbers entry(0) to entry(count - 1).
  template <class Entry>
  std::byte* complex_table(int64_t count, const Entry& entry) {
    const int64_t size = size_of(precision_);
    std::byte* table = reserve(2 * count * size);
    if (measures()) return table;
    context_.parallel_for(context_.split(count, kNanosecondsPerEntry * count),
                          [&](Range some, int) {
                            for (int64_t k = some.begin; k < some.end; ++k)
                              put(entry(k), table + 2 * k * size, size);
                          });
    return table;
  }

  // Packed rows, whose numbers are entry(row, lane).
  template <class Entry>
  std::byte* packed_table(int64_t count, const Entry& entry) {
    const int64_t lanes = rows().lanes;
    const int64_t size = size_of(precision_);
    const bool splits = rows().packed_form == kernels::fft::Form::split;
    std::byte* table = reserve(2 * count * lanes * size);
    if (measures()) return table;
    context_.parallel_for(
        context_.split(count, kNanosecondsPerEntry * count * lanes), [&](Range some, int) {
          for (int64_t row = some.begin; row < some.end; ++row) {
            for (int64_t lane = 0; lane < lanes; ++lane) {
              put(entry(row, lane), table + (2 * row * lanes + (splits ? 1 : 2) * lane) * size,
                  splits ? lanes * size : size);
            }
          }
        });
    return table;
  }

 private:
  // Rounds a number to the plan's precision. Its imaginary part goes `imaginary` bytes further on.
  void put(std::complex<double> value, std::byte* to, int64_t imaginary) const;

  // A sine, a cosine and a few divisions.
  static constexpr double kNanosecondsPerEntry = 30;

  Context& context_;
  DType precision_;
  std::byte* block_;
  int64_t bytes_ = 0;
};

// The twiddles of the `untangle` kernels for an even length.
const std::byte* untangling_table(TableWriter& writer, int64_t length);

// Bluestein's method makes a transform of `length` a cyclic convolution of `period`, in which the
// signal times the chirp meets a filter. This spreads a table of the chirp over the zeroed rows of
// the filter's conjugate, for the first `outputs` frequencies.
struct FilterRows {
  std::byte* start;
  int64_t step;
  int64_t imaginary;
  int64_t period;
};
void write_conjugate_filter(DType precision, const std::byte* chirp, int64_t length,
                            int64_t outputs, const FilterRows& rows);

}  // namespace tensor::fft
