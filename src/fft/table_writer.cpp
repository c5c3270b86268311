#include "fft/table_writer.h"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "kernels/scalar/real.h"

namespace tensor::fft {

// The symmetries are applied to integers, so they are exact.
std::complex<double> root_of_unity(int64_t k, int64_t n) {
  int64_t eighths = 8 * k;
  const bool lower_half = eighths > 4 * n;
  if (lower_half) eighths = 8 * n - eighths;
  const bool left = eighths > 2 * n;
  if (left) eighths = 4 * n - eighths;
  const bool steep = eighths > n;
  if (steep) eighths = 2 * n - eighths;
  const scalar::Rotation rotation = scalar::eighths_of_turn(eighths, n);
  const double cosine = steep ? rotation.sin : rotation.cos;
  const double sine = steep ? rotation.cos : rotation.sin;
  return {left ? -cosine : cosine, lower_half ? sine : -sine};
}

std::complex<double> chirp_at(int64_t k, int64_t n) {
  __extension__ using Wide = unsigned __int128;
  return root_of_unity(static_cast<int64_t>(static_cast<Wide>(k) * k % (2 * n)), 2 * n);
}

void TableWriter::put(std::complex<double> value, std::byte* to, int64_t imaginary) const {
  for (const auto& [part, place] : {std::pair{value.real(), to}, {value.imag(), to + imaginary}}) {
    if (precision_ == DType::float32) {
      *reinterpret_cast<float*>(place) = static_cast<float>(part);
    } else {
      *reinterpret_cast<double*>(place) = part;
    }
  }
}

const std::byte* untangling_table(TableWriter& writer, int64_t length) {
  return writer.complex_table(length / 4 + 1,
                              [&](int64_t k) { return root_of_unity(4 * k + length, 4 * length); });
}

void write_conjugate_filter(DType precision, const std::byte* chirp, int64_t length,
                            int64_t outputs, const FilterRows& rows) {
  const int64_t size = size_of(precision);
  for (int64_t lag = 1 - length; lag < outputs; ++lag) {
    const std::byte* entry = chirp + 2 * std::abs(lag) * size;
    std::byte* row = rows.start + (lag < 0 ? lag + rows.period : lag) * rows.step;
    std::memcpy(row, entry, size);
    std::memcpy(row + rows.imaginary, entry + size, size);
  }
}

}  // namespace tensor::fft
