#include "kernels/sparse/product.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/totals.h"

namespace tensor::kernels {
namespace {

// The most terms that are added one after another. A longer row is cut into such blocks.
constexpr uint32_t kBlockEntries = 128;

// Rows go through every panel this many entries at a time, which stay in the L1 cache.
constexpr uint32_t kStripEntries = 2048;

// Wide dense rows come from memory faster if all their panels are read soon after one another.
constexpr int64_t kWideRowBytes = 512;
constexpr uint32_t kWideStripEntries = 32;

// Looking at every short row would take a good part of the time to multiply it.
constexpr int64_t kRowsAtOnce = 8;

// The kernel takes each block of the first row for a row of its own, and their sums are then added
// without loss.
template <class Part>
void multiply_long_row(PanelKernel kernel, const RowsProduct& panel, int64_t parts) {
  constexpr size_t kBlocks = kStripEntries / kBlockEntries;
  constexpr size_t kMostParts = kWidestPanelBytes / sizeof(Part);
  std::array<uint32_t, kBlocks + 1> offsets;
  std::array<std::array<Part, kMostParts>, kBlocks> block_sums;
  std::array<CompensatedSum, kMostParts> sums;
  std::fill_n(sums.begin(), parts, CompensatedSum{});

  RowsProduct blocks = panel;
  blocks.offsets = offsets.data();
  blocks.result = reinterpret_cast<std::byte*>(block_sums.data());
  blocks.result_step = kWidestPanelBytes;
  for (uint32_t next = panel.offsets[0], end = panel.offsets[1]; next < end;) {
    offsets[0] = next;
    for (blocks.rows = 0; blocks.rows < int64_t{kBlocks} && next < end;) {
      next += std::min(kBlockEntries, end - next);
      offsets[++blocks.rows] = next;
    }
    kernel(blocks);
    for (int64_t block = 0; block < blocks.rows; ++block) {
      for (int64_t i = 0; i < parts; ++i) sums[i].add(block_sums[block][i]);
    }
  }
  auto* result = reinterpret_cast<Part*>(panel.result);
  for (int64_t i = 0; i < parts; ++i) result[i] = static_cast<Part>(sums[i].value());
}

// Sums are in double, which has room for any product of floats. Doubles are divided by this first.
template <class Part>
constexpr double kScale = sizeof(Part) == sizeof(float) ? 1 : 0x1p544;

// A real or imaginary part of a result, divided twice by kScale. `part` counts along its row.
template <class Part>
double scaled_sum(const RowsProduct& product, int64_t row, int64_t part, bool has_two_parts) {
  const auto times = [](Part a, Part b) { return (a / kScale<Part>)*(b / kScale<Part>); };
  const auto* values = reinterpret_cast<const Part*>(product.values);
  CompensatedSum sum{};
  for (int64_t entry = product.offsets[row]; entry < product.offsets[row + 1]; ++entry) {
    const auto* dense =
        reinterpret_cast<const Part*>(product.dense + product.columns[entry] * product.dense_step);
    sum.add(times(values[has_two_parts ? 2 * entry : entry], dense[part]));
    if (!has_two_parts) continue;
    const double crossed = times(values[2 * entry + 1], dense[part ^ 1]);
    sum.add(part % 2 == 0 ? -crossed : crossed);
  }
  return sum.value();
}

template <class Part>
void repair_rows(const RowsProduct& product, bool has_two_parts) {
  for (int64_t row = 0; row < product.rows; ++row) {
    auto* result = reinterpret_cast<Part*>(product.result + row * product.result_step);
    for (int64_t part = 0; part < product.width * (has_two_parts ? 2 : 1); ++part) {
      if (std::isfinite(result[part])) continue;
      const double sum = scaled_sum<Part>(product, row, part, has_two_parts);
      if (std::isfinite(sum)) result[part] = static_cast<Part>(sum * kScale<Part> * kScale<Part>);
    }
  }
}

}  // namespace

void repair_overflow(DType dtype, const RowsProduct& product) {
  const auto repair =
      component_of(dtype) == DType::float32 ? repair_rows<float> : repair_rows<double>;
  repair(product, is_complex(dtype));
}

RowsMultiplier::RowsMultiplier(Isa isa, DType dtype, int64_t width)
    : dtype_(dtype),
      full_width_(panel_width(isa, dtype)),
      // One column alone would be summed in a vector's order, so it overlaps the panel before.
      last_width_(std::max((width - 1) % full_width_ + 1, std::min<int64_t>(width, 2))),
      full_(panel_kernel(isa, dtype, full_width_)),
      last_(panel_kernel(isa, dtype, last_width_)) {}

template <class Body>
void RowsMultiplier::for_each_panel(const RowsProduct& product, const Body& body) const {
  const auto run = [&](PanelKernel kernel, int64_t column, int64_t width) {
    RowsProduct panel = product;
    panel.dense += column * size_of(dtype_);
    panel.result += column * size_of(dtype_);
    panel.width = width;
    body(kernel, panel);
  };
  for (int64_t column = 0; column + full_width_ < product.width; column += full_width_) {
    run(full_, column, full_width_);
  }
  run(last_, product.width - last_width_, last_width_);
}

void RowsMultiplier::operator()(const RowsProduct& product) const {
  const uint32_t longest =
      is_inexact(dtype_) ? kBlockEntries : std::numeric_limits<uint32_t>::max();
  const DType part = component_of(dtype_);
  const auto long_row =
      part == DType::float32 ? multiply_long_row<float> : multiply_long_row<double>;
  const uint32_t strip_entries =
      product.width * size_of(dtype_) < kWideRowBytes ? kStripEntries : kWideStripEntries;

  RowsProduct strip = product;
  for (int64_t first = 0; first < product.rows; first += strip.rows) {
    const uint32_t* offsets = strip.offsets = product.offsets + first;
    strip.result = product.result + first * product.result_step;
    int64_t rows = 0;
    while (first + rows + kRowsAtOnce <= product.rows &&
           offsets[rows] - offsets[0] < strip_entries &&
           offsets[rows + kRowsAtOnce] - offsets[rows] <= std::min(kBlockEntries, strip_entries)) {
      rows += kRowsAtOnce;
    }
    while (first + rows < product.rows && offsets[rows] - offsets[0] < strip_entries &&
           offsets[rows + 1] - offsets[rows] <= longest) {
      ++rows;
    }
    strip.rows = std::max<int64_t>(rows, 1);
    for_each_panel(strip, [&](PanelKernel kernel, const RowsProduct& panel) {
      if (rows > 0) return kernel(panel);
      long_row(kernel, panel, panel.width * (is_complex(dtype_) ? 2 : 1));
    });
  }
}

}  // namespace tensor::kernels
