#include "linalg/dense/middling_cholesky.h"

#include <algorithm>
#include <cstring>

#include "linalg/dense/dense_factor.h"
#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

// Past this many bytes in a row, each panel would fetch the rest of the matrix from too far away.
constexpr int64_t kLongestRow = 6 << 10;

// The triangles on the diagonal are reflected an element at a time, so they are kept small.
constexpr int64_t kReflectedRows = 8;

// Sharing a panel moves its rows between cores, so it needs more work than usual to pay.
constexpr double kSharingDiscount = 0.6;

}  // namespace

bool MiddlingCholesky::suits(DType dtype, int64_t order) {
  return order > largest_grouped_order(dtype) && order <= kLongestRow / size_of(dtype);
}

int64_t MiddlingCholesky::padded_order(Isa isa, DType dtype, int64_t order) {
  return round_up(order, kernels::gbtrf_kernels(isa, dtype).lanes);
}

MiddlingCholesky::MiddlingCholesky(const Context& context, DType dtype, int64_t order)
    : kernels_(kernels::gbtrf_kernels(context.isa(), dtype)),
      order_(order),
      size_(size_of(dtype)),
      imaginary_bytes_(size_ - size_of(component_of(dtype))),
      conjugate_(context.isa(), dtype, dtype, true),
      depth_(kernels_.panel_width(dtype, order)),
      panel_pitch_(spread_over_sets(round_up(order, kernels_.lanes) * size_)),
      panel_bytes_(depth_ * (is_complex(dtype) ? 2 : 1) * panel_pitch_) {}

double MiddlingCholesky::one_norm(const Tile& matrix, std::byte* scratch) const {
  for (int64_t i = 0; i < order_ && imaginary_bytes_ > 0; ++i) {
    std::memset(matrix.at(i, i) + size_ - imaginary_bytes_, 0, imaginary_bytes_);
  }
  std::memset(scratch, 0, panel_pitch_);
  return kernels_.cholesky.raise_norm({matrix.transposed(), order_, order_}, 0, order_, 0, scratch);
}

void MiddlingCholesky::factor(const Crew& crew, const Tile& matrix) const {
  for (int64_t first = 0; first < order_; first += depth_) {
    const int64_t left = order_ - first;
    kernels::GbtrfPanel panel{{matrix.corner(first, first).transposed(), left, left},
                              std::min(depth_, left),
                              {crew.scratch, size_, panel_pitch_}};
    if (!kernels_.cholesky.factor(panel)) return;
    const int64_t later = left - panel.steps;
    if (later == 0) break;
    const Stage stage(crew.context, Range{first, first + depth_}, order_);
    const auto bytes = static_cast<double>(later * later * depth_ * size_) / 2 * kSharingDiscount;
    crew.share_out(later, kTrianglePartsEach, bytes, [&](Range part, std::byte* /*scratch*/) {
      for_each_part(crew.context, part.size(), kernels::kUpdatedColumns, [&](Range own) {
        const int64_t start = depth_ + part.begin;
        kernels_.cholesky.update(panel, {0, panel.steps}, {start + own.begin, start + own.end});
      });
    });
  }
  reflect(matrix);
}

void MiddlingCholesky::reflect(const Tile& matrix) const {
  const Tile turned = matrix.transposed();
  for (int64_t row = 0; row < order_; row += kReflectedRows) {
    const int64_t rows = std::min(kReflectedRows, order_ - row);
    if (row > 0) conjugate_(turned.corner(row, 0), matrix.corner(row, 0), rows, row);
    conjugate_.triangle(turned.corner(row + 1, row), matrix.corner(row + 1, row), rows - 1, false);
  }
}

}  // namespace tensor::linalg
