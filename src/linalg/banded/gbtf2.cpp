#include "linalg/banded/gbtf2.h"

#include <algorithm>
#include <cstring>

namespace tensor::linalg {
namespace {

// Past this many diagonals, vectors down the columns beat vectors across systems.
constexpr int64_t kMostInterleavedDiagonals = 25;
// From this many updates a step, panels beat single elements.
constexpr int64_t kFewestPanelUpdates = 24;

// Steps between slides: as many as keep the window in the first-level cache, but enough for memory
// to deliver each diagonal in runs.
constexpr int64_t kWindowBytes = 24 << 10;
constexpr int64_t kFewestSteps = 64;
constexpr int64_t kMostSteps = 512;

bool suits_panels(const Bands& bands, Method method) {
  if (bands.below < kernels::kGbtf2PanelWidth) return false;
  const int64_t columns = method == Method::lu ? bands.above + 1 : bands.below / 2 + 2;
  return columns >= ceil_divide(kFewestPanelUpdates, bands.below);
}

}  // namespace

int64_t Gbtf2::lanes_for(Isa isa, DType dtype, const Bands& bands) {
  if (bands.count() > kMostInterleavedDiagonals) return 1;
  return kernels::gbtf2_kernels(isa, dtype).interleaved_lanes;
}

Gbtf2::Gbtf2(Isa isa, DType dtype, const Bands& bands, Method method, int64_t lanes)
    : bands_(bands),
      packer_(isa, bands, dtype),
      lookahead_(std::min(bands.below + bands.above, bands.order - 1)) {
  const kernels::Gbtf2Kernels& all = kernels::gbtf2_kernels(isa, dtype);
  const kernels::Gbtf2Variants& kernels = method == Method::lu ? all.lu : all.cholesky;
  const int64_t size = size_of(dtype);
  const int64_t above = method == Method::lu ? lookahead_ : 0;
  const int64_t diagonals = above + 1 + bands.below;
  const int64_t fitting =
      std::clamp(kWindowBytes / (diagonals * lanes * size), kFewestSteps, kMostSteps);
  // A slide copies the lookahead, so it must not come more often than that is long.
  steps_ =
      std::min(round_up(std::max(fitting, lookahead_), kernels::kGbtf2PanelWidth), bands.order);
  columns_ = std::min(steps_ + lookahead_, bands.order);
  swaps_bytes_ = round_up(steps_ * lanes * size, kCacheLine);

  if (lanes == 1 && suits_panels(bands, method)) {
    kernel_ = kernels.panels;
    offset_bytes_ = size;
    main_offset_ = round_up((all.margin + above) * size, kCacheLine);
    // With the one element more, a row is aligned alike in every column.
    column_bytes_ = spread_over_sets(main_offset_ + (bands.below + all.margin) * size) + size;
    line_bytes_ = checked_multiply(columns_, column_bytes_);
    panel_bytes_ =
        round_up(kernels::kGbtf2PanelWidth * (bands.below + all.margin) * size, kCacheLine);
  } else {
    kernel_ = lanes == 1 ? kernels.single : kernels.interleaved;
    lines_ = diagonals;
    column_bytes_ = lanes * size;
    line_bytes_ = offset_bytes_ = spread_over_sets(columns_ * column_bytes_);
    main_offset_ = checked_multiply(lines_, line_bytes_) - (bands.below + 1) * line_bytes_;
  }
}

kernels::ActiveBand Gbtf2::advance(const Group& group, int64_t first, kernels::FillIn& fill,
                                   std::byte* scratch) const {
  std::byte* swaps = scratch + panel_bytes_;
  std::byte* lines = swaps + swaps_bytes_;
  const int64_t remaining = bands_.order - first;
  const int64_t kept = first == 0 ? 0 : columns_ - steps_;
  const int64_t used = std::min(columns_, remaining);
  if (kept == 0) {
    std::memset(lines, 0, lines_ * line_bytes_);
  } else {
    for (int64_t index = 0; index < lines_; ++index) {
      std::byte* line = lines + index * line_bytes_;
      std::memcpy(line, line + steps_ * column_bytes_, kept * column_bytes_);
      std::memset(line + kept * column_bytes_, 0,
                  std::max<int64_t>(used - kept, 0) * column_bytes_);
    }
  }
  const Tile diagonals{lines + main_offset_, offset_bytes_, column_bytes_};
  packer_.read(group, {first + kept, first + used}, diagonals.corner(0, kept));
  const kernels::ActiveBand window{
      diagonals, bands_.below, bands_.above, std::min(steps_, remaining),
      remaining, swaps,        scratch};
  kernel_(window, fill);
  return window;
}

}  // namespace tensor::linalg
