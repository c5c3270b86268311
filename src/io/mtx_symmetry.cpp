#include "io/mtx_symmetry.h"

#include <algorithm>
#include <array>

#include "io/mtx_values.h"
#include "iter/transfer.h"
#include "runtime/scratch.h"

namespace tensor::io {
namespace {

// A square tile and its mirror stay in the L2 cache.
constexpr int64_t kTileSide = 64;

template <class T>
bool same(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return same<double>(a.real(), b.real()) && same<double>(a.imag(), b.imag());
  } else {
    return a == b || (std::isnan(a) && std::isnan(b));
  }
}

template <class T>
std::string text_of(T value) {
  if constexpr (kIsComplex<T>) {
    return concatenate(value.real(), std::signbit(value.imag()) ? "" : "+", value.imag(), "j");
  } else {
    return concatenate(value);
  }
}

template <class T>
void require_mirror(Symmetry symmetry, int64_t row, int64_t column, T value, T opposite) {
  bool matches = same(mirrored(value, symmetry), opposite);
  if (symmetry == Symmetry::skew && value != T{}) {
    matches = matches && row != column;
    // A negation that wraps is no negation.
    if constexpr (std::is_integral_v<T>) matches = matches && (value > 0) != (opposite > 0);
  }
  if (matches) return;
  const std::string cell = concatenate("the matrix is not ", name_of(symmetry), ": element ",
                                       Extents(Dims{row, column}), " is ", text_of(value));
  if (row == column) fail(TSR_INVALID_ARGUMENT, cell, ", on the diagonal");
  fail(TSR_INVALID_ARGUMENT, cell, ", but ", Extents(Dims{column, row}), " is ", text_of(opposite));
}

// Where a cell is stored, or -1.
int64_t find_entry(const Pattern& pattern, int64_t row, int64_t column) {
  using Cell = std::array<int64_t, 2>;
  const Cell wanted{row, column};
  const Cell* cells = pattern.indices().as<Cell>();
  const Cell* end = cells + pattern.count();
  const Cell* found = std::lower_bound(cells, end, wanted);
  return found != end && *found == wanted ? found - cells : -1;
}

}  // namespace

void require_symmetry(Context& context, const MtxHeader& header, const View& matrix) {
  const int64_t order = header.rows;
  const int64_t side = std::min(order, kTileSide);
  const Scratch tiles(context.heap(), side * side * size_of(header.dtype()), 2);
  // Copies the cells from [row, column] on, or with `flipped` those from [column, row] transposed.
  const auto fetch = [&](int64_t row, int64_t column, Extents shape, int flipped) {
    const Dims strides{matrix.strides[flipped], matrix.strides[1 - flipped]};
    std::byte* start =
        matrix.data + (row * strides[0] + column * strides[1]) * matrix.element_size();
    transfer(context, View{start, matrix.dtype, shape, strides},
             Layout::row_major(tiles.of(flipped), header.dtype(), shape));
  };

  for (int64_t top = 0; top < order; top += side) {
    for (int64_t left = 0; left <= top; left += side) {
      const Dims shape{std::min(side, order - top), std::min(side, order - left)};
      fetch(top, left, shape, 0);
      fetch(top, left, shape, 1);
      visit_values(header, [&]<class T>(T) {
        const T* value = tiles.of<T>(0);
        const T* opposite = tiles.of<T>(1);
        for (int64_t row = top; row < top + shape[0]; ++row) {
          for (int64_t column = left; column < left + shape[1]; ++column) {
            require_mirror(header.symmetry, row, column, *value++, *opposite++);
          }
        }
      });
    }
  }
}

void require_symmetry(const MtxHeader& header, const Pattern& pattern, const View& values) {
  for (int64_t entry = 0; entry < pattern.count(); ++entry) {
    const int64_t row = pattern.index(entry)[0];
    const int64_t column = pattern.index(entry)[1];
    const int64_t mirror = find_entry(pattern, column, row);
    if (header.field != MtxField::pattern) {
      visit_values(header, [&]<class T>(T) {
        const T* value = values.as<T>();
        require_mirror(header.symmetry, row, column, value[entry],
                       mirror < 0 ? T{} : value[mirror]);
      });
    } else if (mirror < 0) {
      fail(TSR_INVALID_ARGUMENT, "the pattern is not symmetric: element ", pattern.index(entry),
           " is stored, but ", Extents(Dims{column, row}), " is not");
    }
  }
}

}  // namespace tensor::io
