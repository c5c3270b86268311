#include "linalg/tridiagonal.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "kernels/linalg/tridiagonal.h"
#include "linalg/matrices.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

// Of each of the four arrays: a chunk is still in the first-level cache when it is eliminated.
constexpr int64_t kChunkBytes = 4 << 10;
// The kernels read this many rows of zeros after the last.
constexpr int64_t kSpareRows = 2;
// Longer systems are runs that the processor foresees by itself.
constexpr int64_t kLongestPrefetched = 512;
constexpr double kNanosecondsPerRow = 10;

class TridiagonalSweep {
 public:
  TridiagonalSweep(Isa isa, const Bands& bands, const View& rhs, const View& solution,
                   DType computed, const kernels::TridiagonalSolver& kernels)
      : kernels_(kernels),
        bands_(bands),
        reader_(isa, bands, computed),
        rhs_(rhs),
        solution_(solution),
        read_(isa, rhs.dtype, computed),
        write_(isa, computed, solution.dtype),
        order_(bands.order),
        size_(size_of(computed)),
        run_bytes_(kernels.systems * size_),
        chunk_rows_(kChunkBytes / run_bytes_),
        array_bytes_(spread_over_sets(checked_multiply(order_ + kSpareRows, run_bytes_))),
        scratch_bytes_(checked_multiply(4, array_bytes_)),
        turns_in_kernels_(kernels.takes_operands &&
                          order_ >= kernels::TridiagonalOperands::kFewestRows &&
                          reader_.has_plain_runs() && read_.only_copies() && write_.only_copies() &&
                          step_from_end(rhs, 2) == size_ && step_from_end(solution, 2) == size_) {}

  size_t scratch_bytes() const { return scratch_bytes_; }

  bool solve(const Group& group, std::byte* scratch) const {
    if (group.systems < group.lanes) std::memset(scratch, 0, scratch_bytes());
    const Tile rhs = sides(rhs_, group);
    const Tile solution = sides(solution_, group);
    if (turns_in_kernels_ && group.systems == group.lanes) {
      return solve_directly(operands(group, rhs, solution), scratch);
    }
    for (int64_t first = 0; first < order_; first += chunk_rows_) {
      const int64_t end = std::min(first + chunk_rows_, order_);
      const kernels::TridiagonalRows rows = rows_from(first, scratch);
      // Each row takes the superdiagonal's element from the column after its own.
      reader_.read_part(Bands::kUpper, group, {first + 1, std::min(end + 1, order_)},
                        {rows.upper, 0, run_bytes_});
      reader_.read_part(Bands::kMain, group, {first, end}, {rows.main, 0, run_bytes_});
      reader_.read_part(Bands::kLower, group, {first, end}, {rows.lower, 0, run_bytes_});
      read_(rhs.corner(first, 0), {rows.x, run_bytes_, size_}, end - first, group.systems);
      if (end == order_) clear_end(scratch);
      // A row is finished only once the next has arrived.
      const int64_t open = std::max<int64_t>(first - 1, 0);
      const int64_t count = (end == order_ ? end : end - 1) - open;
      if (kernels_.eliminate(rows_from(open, scratch), count, group.systems, nullptr)) return false;
    }
    clear_end(scratch);
    for (int64_t end = order_; end > 0; end -= chunk_rows_) {
      const int64_t first = std::max<int64_t>(end - chunk_rows_, 0);
      const kernels::TridiagonalRows rows = rows_from(first, scratch);
      kernels_.substitute(rows, end - first, nullptr);
      write_({rows.x, run_bytes_, size_}, solution.corner(first, 0), end - first, group.systems);
    }
    return true;
  }

 private:
  // A column for each system.
  static Tile sides(const View& x, const Group& group) {
    const View batch = batch_axes(x, 2);
    return {x.data + group.offset(batch), step_from_end(x, 2), group.step(batch)};
  }

  bool solve_directly(const kernels::TridiagonalOperands& operands, std::byte* scratch) const {
    clear_end(scratch);
    if (kernels_.eliminate(rows_from(0, scratch), order_, kernels_.systems, &operands))
      return false;
    clear_end(scratch);
    kernels_.substitute(rows_from(0, scratch), order_, &operands);
    return true;
  }

  kernels::TridiagonalOperands operands(const Group& group, const Tile& rhs,
                                        const Tile& solution) const {
    const auto diagonal = [&](Bands::PartName name) {
      const Bands::Part& part = bands_.parts[name];
      const int64_t lag = bands_.lags(name).begin;
      return Tile{part.diagonals.at(lag, std::max<int64_t>(-lag, 0)) + group.offset(part.batch),
                  size_, group.step(part.batch)};
    };
    const Tile lower = diagonal(Bands::kLower);
    const Tile main = diagonal(Bands::kMain);
    const Tile upper = diagonal(Bands::kUpper);
    // Packed bands are one stretch of memory, which the three requests of a row then share.
    const bool packed = main.column_step == 3 * order_ * size_;
    const Tile& first = upper.start < lower.start ? upper : lower;
    return {{lower, main, upper, rhs},
            solution,
            packed ? std::array{next(first, 3, 0), next(first, 3, 1), next(first, 3, 2)}
                   : std::array{next(lower), next(main), next(upper)},
            {next(rhs), next(solution)}};
  }

  // For the group that follows along the axis, which nearly always comes next.
  kernels::Upcoming next(const Tile& operand, int64_t parts = 1, int64_t part = 0) const {
    const int64_t offset = kernels_.systems * operand.column_step + part * run_bytes_;
    return {reinterpret_cast<uintptr_t>(operand.start) + offset,
            order_ <= kLongestPrefetched ? parts * run_bytes_ : 0};
  }

  kernels::TridiagonalRows rows_from(int64_t row, std::byte* scratch) const {
    std::byte* start = scratch + row * run_bytes_;
    return {start, start + array_bytes_, start + 2 * array_bytes_, start + 3 * array_bytes_};
  }

  void clear_end(std::byte* scratch) const {
    const kernels::TridiagonalRows last = rows_from(order_ - 1, scratch);
    for (std::byte* outside :
         {last.lower, last.upper, last.main + run_bytes_, last.x + run_bytes_}) {
      std::memset(outside, 0, kSpareRows * run_bytes_);
    }
  }

  const kernels::TridiagonalSolver& kernels_;
  const Bands& bands_;
  BandReader reader_;
  const View& rhs_;
  const View& solution_;
  Mover read_;
  Mover write_;
  int64_t order_;
  int64_t size_;
  int64_t run_bytes_;
  int64_t chunk_rows_;
  int64_t array_bytes_;
  int64_t scratch_bytes_;
  bool turns_in_kernels_;
};

}  // namespace

bool try_solve_tridiagonal(Context& context, const Bands& bands, const View& rhs,
                           const View& solution, DType computed) {
  const kernels::TridiagonalKernels& kernels =
      kernels::tridiagonal_kernels(context.isa(), computed);
  const Groups groups(batch_axes(solution, 2).shape, kernels.group.systems);
  const TridiagonalSweep sweep(context.isa(), bands, rhs, solution, computed,
                               groups.lanes() > 1 ? kernels.group : kernels.single);
  const Split split = context.split(
      groups.count(), static_cast<double>(groups.count() * bands.order) * kNanosecondsPerRow);
  const Scratch scratch(context.heap(), sweep.scratch_bytes(), split.workers);
  std::atomic<bool> solvable = true;
  context.parallel_for(split, [&](Range items, int worker) {
    for (int64_t item = items.begin; item < items.end && solvable; ++item) {
      if (!sweep.solve(groups[item], scratch.of(worker))) solvable = false;
    }
  });
  return solvable;
}

}  // namespace tensor::linalg
