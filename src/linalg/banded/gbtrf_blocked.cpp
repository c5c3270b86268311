#include "linalg/banded/gbtrf_blocked.h"

#include <algorithm>
#include <cstring>

#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/parts.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Columns are brought in for this much of each diagonal at a time: memory delivers shorter runs
// badly, and longer ones would push the columns in use out of the cache.
constexpr int64_t kLoadedBytes = 512;

}  // namespace

// A deeper panel saves passes over the later columns, and leaves more to its own slower steps.
int64_t panel_width(const kernels::GbtrfKernels& kernels, DType dtype, int64_t below) {
  const int64_t real_steps = below < 64 ? 8 : below < 224 ? 16 : kernels::kWidestPanel;
  return std::max(is_complex(dtype) ? real_steps / 2 : real_steps, kernels.lanes);
}

BlockedLayout::BlockedLayout(Isa isa, DType dtype, const Bands& bands, Method method) {
  const kernels::GbtrfKernels& kernels = kernels::gbtrf_kernels(isa, dtype);
  const int64_t lanes = kernels.lanes;
  const int64_t size = size_of(dtype);
  width = panel_width(kernels, dtype, bands.below);
  margin = method == Method::lu ? width : lanes + kernels::kUpdateTileColumns;
  top = method == Method::lu ? std::min(bands.above + bands.below, bands.order - 1) + margin + 1
                             : margin;
  bottom = bands.below + (method == Method::lu ? lanes : margin);
  // Columns a multiple of this apart would crowd into a few sets of the cache.
  constexpr int64_t kCrowdedLd = 512;
  int64_t ld = round_up(top + bottom, lanes) * size;
  if (ld % kCrowdedLd == 0) ld += kCacheLine;
  // With the one element more, a row is aligned alike in every column.
  column_bytes = ld + size;
  const int64_t slack = kernels::kUnpackedMultiple * size;
  origin = round_up(top * size + slack, kCacheLine);
  matrix_bytes =
      round_up(checked_add(checked_multiply(bands.order, column_bytes), origin), kCacheLine);
}

// One matrix on its way.
class BlockedGbtrf::Run {
 public:
  Run(const BlockedGbtrf& plan, Context& context, const Group& system, std::byte* origin,
      double* norm, std::byte* scratch)
      : plan_(plan),
        bands_(plan.bands_),
        layout_(plan.layout_),
        context_(context),
        system_(system),
        diagonals_{origin, plan.size_, layout_.column_bytes},
        norm_(norm),
        scratch_(scratch) {
    std::memset(row_sums(), 0, plan.sums_bytes_);
  }

  int64_t eliminate(int workers) {
    load_up_to(layout_.width);
    kernels::GbtrfPanel panel = panel_at(0, 0);
    bool goes_on = plan_.panel_kernels_.factor(panel);
    for (int64_t first = 0, count = 1; goes_on; ++count) {
      const int64_t end = plan_.method_ == Method::lu ? note_swaps(panel, first) : panel.rows();
      const Range steps{first, first + panel.steps};
      if (steps.end == bands_.order) break;
      const Stage stage(context_, steps, bands_.order);
      kernels::GbtrfPanel next = panel_at(steps.end, workers > 1 ? count % 2 : 0);
      load_up_to(std::max(first + end, steps.end + next.steps));
      if (workers > 1) {
        goes_on = advance_together(panel, next, first, end, workers);
      } else {
        update(panel, {panel.steps, end}, &prefetcher_);
        goes_on = plan_.panel_kernels_.factor(next);
      }
      panel = next;
      first = steps.end;
    }
    return max_pivot_offset_;
  }

 private:
  std::byte* row_sums() const { return scratch_ + 2 * plan_.panel_bytes_; }

  kernels::TrailingBand band_at(int64_t first) const {
    return {{diagonals_.at(0, first), plan_.size_, layout_.column_bytes - plan_.size_},
            bands_.below,
            bands_.order - first};
  }

  kernels::GbtrfPanel panel_at(int64_t first, int64_t buffer) const {
    return {band_at(first),
            std::min(layout_.width, bands_.order - first),
            {scratch_ + buffer * plan_.panel_bytes_, plan_.size_, plan_.panel_ld_}};
  }

  void update(const kernels::GbtrfPanel& panel, Range columns,
              kernels::Prefetcher* prefetcher = nullptr) const {
    for (int64_t column = columns.begin; column < columns.end; column += kUpdatedColumns) {
      plan_.panel_kernels_.update(panel, {column, std::min(column + kUpdatedColumns, columns.end)},
                                  prefetcher);
      context_.checkpoint(column - columns.begin, columns.size());
    }
  }

  // The next panel and the next columns are prepared while the other workers update.
  bool advance_together(const kernels::GbtrfPanel& panel, kernels::GbtrfPanel& next, int64_t first,
                        int64_t end, int workers) {
    const int64_t shared = std::min(panel.steps + next.steps, end);
    const int64_t parts = ceil_divide(end - shared, kUpdatedColumns);
    bool goes_on = true;
    context_.parallel_for({parts + 2, workers}, [&](Range items, int) {
      for (int64_t item = items.begin; item < items.end; ++item) {
        if (item == 0) {
          update(panel, {panel.steps, shared});
          goes_on = plan_.panel_kernels_.factor(next);
        } else if (item == 1) {
          load_up_to(first + end + 2 * layout_.width);
        } else {
          const Range part = part_of(end - shared, kUpdatedColumns, item - 2);
          update(panel, {shared + part.begin, shared + part.end});
        }
      }
    });
    return goes_on;
  }

  // Returns the end of the columns that the panel's pivot rows reach.
  int64_t note_swaps(const kernels::GbtrfPanel& panel, int64_t first) {
    for (int64_t step = 0; step < panel.steps; ++step) {
      const int64_t distance = panel.pivot_offsets[step];
      reached_ = std::max(reached_, first + step + distance + bands_.above + 1);
      if (distance == 0) continue;
      if (max_pivot_offset_ == 0)
        clear({-layout_.top, -bands_.above - layout_.margin}, {0, loaded_});
      max_pivot_offset_ = std::max(max_pivot_offset_, distance);
      visit_computed(plan_.dtype_, [&]<class T>(T) {
        *reinterpret_cast<T*>(diagonals_.at(-layout_.top, first + step)) =
            static_cast<ComponentOf<T>>(distance);
      });
    }
    return std::min(reached_, bands_.order) - first;
  }

  void clear(Range offsets, Range columns) const {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      std::memset(diagonals_.at(offsets.begin, column), 0, offsets.size() * plan_.size_);
      if (column % kCheckedRows == kCheckedRows - 1) context_.checkpoint();
    }
  }

  void load_up_to(int64_t end) {
    while (loaded_ < std::min(end, bands_.order)) {
      const Range columns{loaded_, std::min(loaded_ + plan_.loaded_columns_, bands_.order)};
      const int64_t highest = max_pivot_offset_ > 0 ? -layout_.top : -bands_.above - layout_.margin;
      const Range offsets{highest, layout_.bottom + 1};
      clear(offsets, columns);
      plan_.packer_.read(system_, columns, diagonals_.corner(0, loaded_));
      if (norm_ != nullptr) measure(columns);
      loaded_ = columns.end;
      foresee(offsets);
    }
  }

  // The next columns and their places arrive while the panels before them update.
  void foresee(Range offsets) {
    const int64_t columns = std::min(plan_.loaded_columns_, bands_.order - loaded_);
    prefetcher_ = {};
    if (columns == 0) return;
    prefetcher_.add(diagonals_.corner(offsets.begin, loaded_).transposed(), columns,
                    offsets.size() * plan_.size_);
    plan_.packer_.foresee(system_, {loaded_, loaded_ + columns}, prefetcher_);
    const int64_t tiles = std::max<int64_t>(bands_.below / (3 * plan_.kernels_.lanes), 1) *
                          (is_complex(plan_.dtype_) ? 2 : 1) *
                          ceil_divide(plan_.updated_columns(), kernels::kUpdateTileColumns);
    prefetcher_.spread_over(tiles * (plan_.loaded_columns_ / layout_.width));
  }

  void measure(Range columns) const {
    const kernels::TrailingBand band = band_at(columns.begin);
    if (plan_.method_ == Method::lu) {
      *norm_ = plan_.kernels_.raise_norm(band, bands_.above, columns.size(), *norm_);
      return;
    }
    *norm_ = plan_.kernels_.raise_hermitian_norm(band, columns.size(), *norm_, row_sums());
    const int64_t spent = plan_.loaded_columns_ * size_of(component_of(plan_.dtype_));
    std::memmove(row_sums(), row_sums() + spent, plan_.sums_bytes_ - spent);
    std::memset(row_sums() + plan_.sums_bytes_ - spent, 0, spent);
  }

  const BlockedGbtrf& plan_;
  const Bands& bands_;
  const BlockedLayout& layout_;
  Context& context_;
  const Group& system_;
  Tile diagonals_;  // [i - j, j] is the matrix's [i, j]
  double* norm_;
  std::byte* scratch_;
  kernels::Prefetcher prefetcher_;
  int64_t loaded_ = 0;
  int64_t reached_ = 0;
  int64_t max_pivot_offset_ = 0;
};

// From here on, solving with such factors gains more than making them loses.
bool BlockedGbtrf::suits(const Bands& bands, Method method, DType dtype) {
  return bands.below >= (method == Method::lu ? 20 : 32) / (is_complex(dtype) ? 2 : 1);
}

BlockedGbtrf::BlockedGbtrf(Isa isa, DType dtype, const Bands& bands, Method method)
    : bands_(bands),
      method_(method),
      dtype_(dtype),
      size_(size_of(dtype)),
      kernels_(kernels::gbtrf_kernels(isa, dtype)),
      panel_kernels_(method == Method::lu ? kernels_.lu : kernels_.cholesky),
      layout_(isa, dtype, bands, method),
      packer_(isa, bands, dtype),
      loaded_columns_(std::max(kLoadedBytes / size_, layout_.width)),
      panel_ld_(spread_over_sets(round_up(layout_.width + bands.below, kernels_.lanes) * size_)),
      panel_bytes_(layout_.width * (is_complex(dtype) ? 2 : 1) * panel_ld_),
      sums_bytes_((loaded_columns_ + bands.below + kernels_.lanes) * size_of(component_of(dtype))) {
}

double BlockedGbtrf::nanoseconds_per_panel() const {
  return static_cast<double>(panel_bytes_) * static_cast<double>(updated_columns()) *
         kNanosecondsPerTermByte;
}

int64_t BlockedGbtrf::eliminate(Context& context, int workers, const Group& system,
                                std::byte* origin, double* norm, std::byte* scratch) const {
  return Run(*this, context, system, origin, norm, scratch).eliminate(workers);
}

}  // namespace tensor::linalg
