#include <algorithm>
#include <cstring>

#include "kernels/linalg/gbtrf.h"
#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/banded/gbtrf_routes.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/parts.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Columns are brought in for this much of each diagonal at a time: memory delivers shorter runs
// badly, and longer ones would push the columns in use out of the cache.
constexpr int64_t kLoadedBytes = 512;

// They are updated this many at a time, so that their rows of U are solved side by side in cache.
constexpr int64_t kUpdatedColumns = 32;

// Columns a multiple of this many bytes apart would crowd into a few sets of the cache.
constexpr int64_t kCrowdedLd = 512;

// Workers meet after every panel of a matrix that they share, so each needs this much of it.
constexpr double kNanosecondsPerTeamWorker = 40'000;

// A wider panel saves passes over the later columns, and leaves more to its own slower steps.
int64_t panel_width(DType dtype, int64_t below, int64_t lanes) {
  const int64_t real_steps = below < 64 ? 8 : below < 224 ? 16 : kernels::kWidestPanel;
  return std::max(is_complex(dtype) ? real_steps / 2 : real_steps, lanes);
}

struct Blocking {
  Blocking(Isa isa, const Bands& bands, Method method, DType dtype)
      : kernels(kernels::gbtrf_kernels(isa, dtype)),
        size(size_of(dtype)),
        width(panel_width(dtype, bands.below, kernels.lanes)),
        margin(method == Method::lu ? width : kernels.lanes + kernels::kUpdateTileColumns),
        bottom(bands.below + (method == Method::lu ? kernels.lanes : margin)),
        loaded_columns(std::max(kLoadedBytes / size, width)),
        panel_ld(spread_over_sets(round_up(width + bands.below, kernels.lanes) * size)),
        panel_bytes(width * (is_complex(dtype) ? 2 : 1) * panel_ld),
        sums_bytes((loaded_columns + bands.below + kernels.lanes) * size_of(component_of(dtype))) {}

  const kernels::GbtrfKernels& kernels;
  int64_t size;
  int64_t width;
  int64_t margin;  // the places that kernels reach above the band
  int64_t bottom;  // and those that they reach below the diagonal
  int64_t loaded_columns;
  int64_t panel_ld;
  int64_t panel_bytes;
  int64_t sums_bytes;
};

// Right-looking elimination of one matrix. Columns are brought in, and measured, just before the
// first step that needs them. The size of the team does not change the bits.
class BlockedGbtrf {
 public:
  BlockedGbtrf(const GbtrfProblem& problem, const Blocking& blocking, const BatchItem& item,
               const Team& team)
      : problem_(problem),
        bands_(problem.bands),
        blocking_(blocking),
        kernels_(problem.method == Method::lu ? blocking.kernels.lu : blocking.kernels.cholesky),
        item_(item),
        team_(team),
        packer_(team.context.isa(), bands_, problem.factors.dtype),
        diagonals_(problem.diagonals(item)) {
    std::memset(row_sums(), 0, blocking.sums_bytes);
  }

  // Returns the largest pivot offset.
  int64_t factor() {
    load_up_to(blocking_.width);
    kernels::GbtrfPanel panel = panel_at(0);
    bool goes_on = kernels_.factor(panel);
    for (int64_t first = 0; goes_on; first += blocking_.width) {
      const int64_t end = problem_.method == Method::lu ? store_pivots(panel, first) : panel.rows();
      if (first + panel.steps == bands_.order) break;
      team_.context.checkpoint(first, bands_.order);
      kernels::GbtrfPanel next = panel_at(first + panel.steps);
      goes_on = advance(panel, next, first, end);
      panel = next;
    }
    return max_pivot_offset_;
  }

 private:
  std::byte* row_sums() const { return team_.scratch + 2 * blocking_.panel_bytes; }

  kernels::TrailingBand band_at(int64_t first) const {
    return {{diagonals_.at(0, first), blocking_.size, diagonals_.column_step - blocking_.size},
            bands_.below,
            bands_.order - first};
  }

  // A team's panels take turns with two buffers for their multipliers.
  kernels::GbtrfPanel panel_at(int64_t first) const {
    const int64_t buffer = team_.workers > 1 ? first / blocking_.width % 2 : 0;
    return {band_at(first),
            std::min(blocking_.width, bands_.order - first),
            {team_.scratch + buffer * blocking_.panel_bytes, blocking_.size, blocking_.panel_ld}};
  }

  // Updates the panel's columns up to `end`, and returns whether the next could be factored. A team
  // looks ahead: one worker factors that and another brings in columns, while the rest update.
  bool advance(const kernels::GbtrfPanel& panel, kernels::GbtrfPanel& next, int64_t first,
               int64_t end) {
    load_up_to(first + std::max(end, panel.steps + next.steps));
    const int64_t rest = team_.workers > 1 ? std::min(panel.steps + next.steps, end) : end;
    const auto update = [&](int64_t begin, int64_t stop) {
      for (; begin < stop; begin += kUpdatedColumns) {
        kernels_.update(panel, {0, panel.steps}, {begin, std::min(begin + kUpdatedColumns, stop)});
        team_.context.checkpoint();
      }
    };
    const auto factor_next = [&] {
      update(panel.steps, rest);
      return kernels_.factor(next);
    };
    if (team_.workers == 1) return factor_next();
    const Unreported unreported(team_.context);
    bool goes_on = true;
    team_.for_each(2 + ceil_divide(end - rest, kUpdatedColumns), [&](Range tasks, std::byte*) {
      if (tasks.begin == 0) goes_on = factor_next();
      if (tasks.begin <= 1 && tasks.end > 1) load_up_to(first + end + 2 * blocking_.width);
      update(rest + std::max<int64_t>(tasks.begin - 2, 0) * kUpdatedColumns,
             std::min(rest + (tasks.end - 2) * kUpdatedColumns, end));
    });
    return goes_on;
  }

  // Returns the end of the columns that the panel's pivot rows reach.
  int64_t store_pivots(const kernels::GbtrfPanel& panel, int64_t first) {
    const int64_t top = problem_.layout.top;
    for (int64_t step = 0; step < panel.steps; ++step) {
      const int64_t offset = panel.pivot_offsets[step];
      reached_ = std::max(reached_, first + step + offset + bands_.above + 1);
      if (offset == 0) continue;
      if (max_pivot_offset_ == 0) clear({-top, -bands_.above - blocking_.margin}, {0, loaded_});
      max_pivot_offset_ = std::max(max_pivot_offset_, offset);
      visit_computed(problem_.factors.dtype, [&]<class T>(T) {
        *reinterpret_cast<T*>(diagonals_.at(-top, first + step)) =
            static_cast<ComponentOf<T>>(offset);
      });
    }
    return std::min(reached_, bands_.order) - first;
  }

  void clear(Range offsets, Range columns) const {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      std::memset(diagonals_.at(offsets.begin, column), 0, offsets.size() * blocking_.size);
      if (column % kCheckedRows == kCheckedRows - 1) team_.context.checkpoint();
    }
  }

  void load_up_to(int64_t end) {
    while (loaded_ < std::min(end, bands_.order)) {
      const Range columns{loaded_, std::min(loaded_ + blocking_.loaded_columns, bands_.order)};
      const int64_t above =
          max_pivot_offset_ > 0 ? problem_.layout.top : bands_.above + blocking_.margin;
      clear({-above, blocking_.bottom + 1}, columns);
      packer_.pack(item_, columns, diagonals_.corner(0, loaded_));
      measure(columns);
      loaded_ = columns.end;
    }
  }

  void measure(Range columns) const {
    double& norm = problem_.norms[item_.number()];
    norm = kernels_.raise_norm(band_at(loaded_), bands_.above, columns.size(), norm, row_sums());
    if (problem_.method == Method::lu) return;
    const int64_t spent = blocking_.loaded_columns * size_of(component_of(problem_.factors.dtype));
    std::memmove(row_sums(), row_sums() + spent, blocking_.sums_bytes - spent);
    std::memset(row_sums() + blocking_.sums_bytes - spent, 0, spent);
  }

  const GbtrfProblem& problem_;
  const Bands& bands_;
  const Blocking& blocking_;
  const kernels::PanelKernels& kernels_;
  const BatchItem& item_;
  const Team& team_;
  BandPacker packer_;
  Tile diagonals_;
  int64_t loaded_ = 0;
  int64_t reached_ = 0;
  int64_t max_pivot_offset_ = 0;
};

}  // namespace

// A column has a margin above the fill-in and another below the band. Until some step swaps rows,
// nothing is touched but the band and a margin on each side of it.
BandLayout gbtrf_blocked_layout(Isa isa, const Bands& bands, Method method, DType dtype) {
  const Blocking blocking(isa, bands, method, dtype);
  const int64_t size = blocking.size;
  const int64_t top =
      blocking.margin + (method == Method::lu ? std::min(bands.count(), bands.order) : 0);
  int64_t ld = round_up(top + blocking.bottom, blocking.kernels.lanes) * size;
  if (ld % kCrowdedLd == 0) ld += kCacheLine;
  // With the one element more, a row is aligned alike in every column.
  const int64_t column_bytes = ld + size;
  const int64_t origin = round_up((top + kernels::kUnpackedMargin) * size, kCacheLine);
  const int64_t bytes = checked_add(checked_multiply(bands.order, column_bytes), origin);
  return {top, size, column_bytes, origin, round_up(bytes, kCacheLine), true};
}

void gbtrf_blocked(Context& context, const GbtrfProblem& problem, const Batch& batch) {
  const Bands& bands = problem.bands;
  const Blocking blocking(context.isa(), bands, problem.method, problem.factors.dtype);
  // What a panel updates if nothing swaps. Cholesky's columns are half as long on average.
  const int64_t columns = (problem.method == Method::lu ? bands.above : bands.below / 2) + 1;
  const double per_panel =
      static_cast<double>(blocking.panel_bytes * columns) * kNanosecondsPerTermByte;
  const auto largest_team = static_cast<int>(
      std::clamp<double>(per_panel / kNanosecondsPerTeamWorker, 1, context.threads()));
  const size_t scratch_bytes = 2 * blocking.panel_bytes + blocking.sums_bytes;
  BatchDriver(context, batch, {problem.nanoseconds(), scratch_bytes, largest_team})
      .run([&](const BatchItem& item, const Team& team) {
        problem.max_pivot_offsets[item.number()] =
            BlockedGbtrf(problem, blocking, item, team).factor();
      });
}

}  // namespace tensor::linalg
