#include "kernels/linalg/gbtf2.h"

#include <algorithm>
#include <cstring>

#include "base/machine.h"
#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/banded/gbtrf_routes.h"

namespace tensor::linalg {
namespace {

// Steps between slides: as many as keep the workspace in the first-level cache, but enough for
// memory to deliver each diagonal in runs.
constexpr int64_t kWorkspaceBytes = kL1Bytes * 3 / 4;
constexpr int64_t kFewestSteps = 64;
constexpr int64_t kMostSteps = 512;

// Diagonals from this length on are padded, so that a column's elements do not share cache sets.
constexpr int64_t kShortestPaddedBytes = 1024;

// With fewer real subdiagonals, a solve gains nothing from contiguous columns.
constexpr int64_t kNarrowestRealByColumns = 8;

// The workspace has a line of memory for each diagonal or, for panels, one line of whole columns.
// Only there is room for fill-in cleared from the start.
class Gbtf2 {
 public:
  Gbtf2(Isa isa, const GbtrfProblem& problem, Route route, int64_t lanes)
      : problem_(problem),
        bands_(problem.bands),
        packer_(isa, bands_, problem.factors.dtype),
        copy_(isa, problem.factors.dtype, problem.factors.dtype),
        size_(problem.factors.element_size()) {
    const kernels::Gbtf2Kernels& all = kernels::gbtf2_kernels(isa, problem.factors.dtype);
    const kernels::Gbtf2Variants& kernels = problem.method == Method::lu ? all.lu : all.cholesky;
    // The columns past its own that a step can change. A slide copies them, so it must not come
    // more often than they are many.
    const int64_t ahead = std::min(bands_.below + bands_.above, bands_.order - 1);
    const int64_t above = problem.method == Method::lu ? ahead : 0;
    const int64_t diagonals = above + 1 + bands_.below;
    const int64_t fitting =
        std::clamp(kWorkspaceBytes / (diagonals * lanes * size_), kFewestSteps, kMostSteps);
    steps_ = std::min(round_up(std::max(fitting, ahead), kernels::kGbtf2PanelWidth), bands_.order);
    columns_ = std::min(steps_ + ahead, bands_.order);
    pivots_bytes_ = round_up(steps_ * lanes * size_, kCacheLine);
    if (route == Route::gbtf2_panel) {
      const int64_t below_bytes = (bands_.below + all.margin) * size_;
      kernel_ = kernels.panels;
      offset_bytes_ = size_;
      origin_ = round_up((all.margin + above) * size_, kCacheLine);
      // With the one element more, a row is aligned alike in every column.
      column_bytes_ = spread_over_sets(origin_ + below_bytes) + size_;
      line_bytes_ = checked_multiply(columns_, column_bytes_);
      panel_bytes_ = round_up(kernels::kGbtf2PanelWidth * below_bytes, kCacheLine);
    } else {
      kernel_ = route == Route::gbtf2 ? kernels.single : kernels.interleaved;
      lines_ = diagonals;
      column_bytes_ = lanes * size_;
      line_bytes_ = offset_bytes_ = spread_over_sets(columns_ * column_bytes_);
      origin_ = checked_multiply(lines_, line_bytes_) - (bands_.below + 1) * line_bytes_;
    }
  }

  size_t scratch_bytes() const { return panel_bytes_ + pivots_bytes_ + lines_ * line_bytes_; }

  // Returns the largest pivot offset.
  int64_t factor(const Context& context, const BatchItem& item, std::byte* scratch) const {
    const int64_t top = problem_.layout.top;
    kernels::FillIn fill;
    for (int64_t first = 0; first < bands_.order; first += steps_) {
      if (first > 0) context.checkpoint(first, bands_.order);
      const bool had_fill_in = fill.max_pivot_offset > 0;
      const kernels::ActiveBand band = slide(item, first, scratch);
      kernel_(band, fill);
      const Range columns{first, first + band.steps};
      const int64_t above = fill.max_pivot_offset > 0 ? top - 1 : bands_.above;
      unpack(item, band.diagonals.corner(-above, 0), {-above, bands_.below + 1}, columns);
      if (fill.max_pivot_offset == 0) continue;
      unpack(item, {band.pivots, 0, item.lanes() * size_}, {-top, 1 - top}, columns);
      if (!had_fill_in && first > 0) problem_.clear_fill_in(context, item, first);
    }
    return fill.max_pivot_offset;
  }

 private:
  // Makes the workspace start at column `first`, which is 0 or follows the last steps.
  kernels::ActiveBand slide(const BatchItem& item, int64_t first, std::byte* scratch) const {
    std::byte* pivots = scratch + panel_bytes_;
    std::byte* lines = pivots + pivots_bytes_;
    const int64_t remaining = bands_.order - first;
    const int64_t kept = first == 0 ? 0 : columns_ - steps_;
    const int64_t used = std::min(columns_, remaining);
    if (kept == 0) std::memset(lines, 0, lines_ * line_bytes_);
    for (int64_t index = 0; index < lines_ && kept > 0; ++index) {
      std::byte* line = lines + index * line_bytes_;
      std::memcpy(line, line + steps_ * column_bytes_, kept * column_bytes_);
      std::memset(line + kept * column_bytes_, 0, (std::max(used, kept) - kept) * column_bytes_);
    }
    const Tile diagonals{lines + origin_, offset_bytes_, column_bytes_};
    packer_.pack(item, {first + kept, first + used}, diagonals.corner(0, kept));
    const int64_t steps = std::min(steps_, remaining);
    return {diagonals, bands_.below, bands_.above, steps, remaining, pivots, scratch};
  }

  // Copies finished columns of some diagonals to the factors.
  void unpack(const BatchItem& item, const Tile& from, Range offsets, Range columns) const {
    const Tile to = problem_.diagonals(item).corner(offsets.begin, columns.begin);
    if (problem_.layout.by_columns)
      return copy_(from.transposed(), to.transposed(), columns.size(), offsets.size());
    if (item.lanes() == 1) return copy_(from, to, offsets.size(), columns.size());
    for (int64_t row = 0; row < offsets.size(); ++row) {
      copy_({from.at(row, 0), size_, from.column_step},
            {to.at(row, 0), item.step(problem_.factors), size_}, item.count(), columns.size());
    }
  }

  const GbtrfProblem& problem_;
  const Bands& bands_;
  BandPacker packer_;
  Mover copy_;
  kernels::Gbtf2Variants::Kernel kernel_;
  int64_t size_;
  int64_t steps_;
  int64_t columns_;
  int64_t lines_ = 1;
  int64_t line_bytes_;
  int64_t column_bytes_;
  int64_t offset_bytes_;
  int64_t origin_;
  int64_t pivots_bytes_;
  int64_t panel_bytes_ = 0;
};

}  // namespace

BandLayout gbtf2_layout(const Bands& bands, Method method, DType dtype, Route route) {
  const bool may_pivot = method == Method::lu && bands.below > 0;
  const int64_t top = may_pivot ? std::min(bands.count(), bands.order) : bands.above;
  if (method == Method::lu && route == Route::gbtf2_panel &&
      (is_complex(dtype) || bands.below >= kNarrowestRealByColumns)) {
    const int64_t margin = kernels::kUnpackedMargin * size_of(dtype);
    const int64_t column_bytes = (top + 1 + bands.below) * size_of(dtype);
    const int64_t bytes = checked_add(checked_multiply(bands.order, column_bytes), 2 * margin);
    return {top, size_of(dtype), column_bytes, margin + top * size_of(dtype), bytes, true};
  }
  int64_t ld = checked_multiply(bands.order, size_of(dtype));
  if (ld >= kShortestPaddedBytes)
    ld = checked_multiply(ceil_divide(ld, kCacheLine) | 1, kCacheLine);
  const int64_t matrix_bytes = checked_multiply(top + 1 + bands.below, ld);
  return {top, ld, size_of(dtype), top * ld, matrix_bytes, false};
}

void gbtf2(Context& context, const GbtrfProblem& problem, const Batch& batch, Route route) {
  const Gbtf2 plan(context.isa(), problem, route, batch.lanes());
  const double nanoseconds = problem.nanoseconds() / static_cast<double>(batch.lanes());
  BatchDriver(context, batch, {nanoseconds, plan.scratch_bytes()})
      .run([&](const BatchItem& item, const Team& team) {
        problem.max_pivot_offsets[item.number()] = plan.factor(context, item, team.scratch);
      });
}

}  // namespace tensor::linalg
