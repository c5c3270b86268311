#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/linalg/gtsv.h"
#include "linalg/banded/gbsv.h"
#include "linalg/safeguards/singularity.h"

namespace tensor::linalg {

// A column for each system.
inline Tile by_system(const View& x, const BatchItem& item) {
  const View batch = batch_axes(x, 2);
  return {item.start(batch), step_from_end(x, 2), item.step(batch)};
}

// A system too long for the arrays is eliminated a segment at a time, keeping only the active row
// that starts each. On the way back each is eliminated again, which costs about what fetching it
// from memory would.
class GtsvSolver {
 public:
  // The arrays of all the workers together, and the least for each: the heap keeps such a block
  // between calls.
  static constexpr int64_t kArraysBytes = 3 << 20;
  static constexpr int64_t kFewestArraysBytes = 768 << 10;

  GtsvSolver(const Context& context, const BandedSystem& system, const GbsvPlan& plan, int workers)
      : context_(context),
        plan_(plan),
        kernels_(plan.route == Route::gtsv
                     ? kernels::gtsv_kernels(context.isa(), system.computed).single
                     : kernels::gtsv_kernels(context.isa(), system.computed).interleaved),
        system_(system),
        packer_(context.isa(), system.bands, system.computed),
        read_(context.isa(), system.rhs.dtype, system.computed),
        write_(context.isa(), system.computed, system.solution.dtype),
        order_(system.bands.order),
        suspect_share_(suspect_share(epsilon_of(system.computed), order_, system.bands.count())),
        size_(size_of(system.computed)),
        run_bytes_(plan.lanes * size_),
        segment_rows_(std::min(
            order_, std::max(kArraysBytes / workers, kFewestArraysBytes) / (4 * run_bytes_))),
        segments_(ceil_divide(order_, segment_rows_)),
        array_bytes_(spread_over_sets((segment_rows_ + 1 + kSpareRows) * run_bytes_)) {}

  size_t scratch_bytes() const { return 4 * array_bytes_ + (3 * segments_ + 1) * run_bytes_; }

  // Whether the item passed the screen. Nothing is written if it did not, or unless `writes`.
  // `is_graded` starts false, and remembers which test to try first; it changes no result.
  bool solve(const BatchItem& item, bool writes, bool& is_graded, std::byte* scratch) const {
    const bool is_full = item.count() == item.lanes();
    if (!is_full) std::memset(scratch, 0, scratch_bytes());
    const Tile rhs = by_system(system_.rhs, item);
    const Tile solution = by_system(system_.solution, item);
    if (plan_.route == Route::gtsv_fused && is_full) {
      return solve_fused(operands(item, rhs, solution), writes, is_graded, scratch);
    }
    const kernels::GtsvArrays top = rows_from(0, scratch);
    read_rows(item, rhs, {0, 1}, top);
    for (int64_t index = 0; index < segments_; ++index) {
      if (index > 0) context_.checkpoint(index, 2 * segments_);
      copy_active_row(index > 0 ? rows_from(segment_rows_, scratch) : top,
                      saved_row(index, scratch));
      if (!eliminate(item, rhs, index, scratch)) return false;
    }
    for (int64_t index = segments_ - 1; index >= 0 && writes; --index) {
      const Range rows = part_of(order_, segment_rows_, index);
      if (rows.end == order_) {
        clear_end(rows.size(), scratch);
      } else {
        context_.checkpoint(2 * segments_ - 1 - index, 2 * segments_);
        // The two values that follow wait where the later segment's active row did.
        std::byte* following = saved_row(index + 1, scratch).main;
        std::memcpy(following, top.x, 2 * run_bytes_);
        eliminate(item, rhs, index, scratch);
        std::memcpy(rows_from(rows.size(), scratch).x, following, 2 * run_bytes_);
      }
      substitute(item, solution, rows, scratch);
    }
    return true;
  }

 private:
  // The kernels read this many rows of zeros after the last.
  static constexpr int64_t kSpareRows = 2;
  // Longer systems are runs that the processor foresees by itself.
  static constexpr int64_t kLongestPrefetched = 512;

  // All but `lower`, which has an element for each step and not for each row.
  void read_rows(const BatchItem& item, const Tile& rhs, Range rows,
                 const kernels::GtsvArrays& to) const {
    if (rows.size() == 0) return;
    // Each row takes the superdiagonal's element from the column after its own.
    packer_.pack_part(Bands::kUpper, item, {rows.begin + 1, std::min(rows.end + 1, order_)},
                      {to.upper, 0, run_bytes_});
    packer_.pack_part(Bands::kMain, item, rows, {to.main, 0, run_bytes_});
    read_(rhs.corner(rows.begin, 0), {to.x, run_bytes_, size_}, rows.size(), item.count());
  }

  // Returns whether the segment passed the screen, which on the way back means nothing.
  bool eliminate(const BatchItem& item, const Tile& rhs, int64_t segment,
                 std::byte* scratch) const {
    const Range rows = part_of(order_, segment_rows_, segment);
    const kernels::GtsvArrays top = rows_from(0, scratch);
    copy_active_row(saved_row(segment, scratch), top);
    packer_.pack_part(Bands::kLower, item, rows, {top.lower, 0, run_bytes_});
    // A row is finished only once the next has arrived.
    read_rows(item, rhs, {rows.begin + 1, std::min(rows.end + 1, order_)}, rows_from(1, scratch));
    if (rows.end + 1 >= order_) clear_end(order_ - rows.begin, scratch);
    return kernels_.eliminate(top, rows.size(), item.count(), screen(scratch, segment > 0),
                              nullptr);
  }

  // A segment's first value is left to the one before it, which must still read that row of a
  // right-hand side that may be the solution too.
  void substitute(const BatchItem& item, const Tile& solution, Range rows,
                  std::byte* scratch) const {
    kernels_.substitute(rows_from(0, scratch), rows.size(), nullptr);
    const Range done{rows.begin == 0 ? 0 : rows.begin + 1, std::min(rows.end + 1, order_)};
    if (done.size() == 0) return;
    write_({rows_from(done.begin - rows.begin, scratch).x, run_bytes_, size_},
           solution.corner(done.begin, 0), done.size(), item.count());
  }

  kernels::GtsvArrays saved_row(int64_t segment, std::byte* scratch) const {
    std::byte* start = scratch + 4 * array_bytes_ + 3 * segment * run_bytes_;
    return {nullptr, start, start + run_bytes_, start + 2 * run_bytes_};
  }

  kernels::PivotScreen screen(std::byte* scratch, bool is_resumed = false) const {
    return {suspect_share_, kLikeRows, saved_row(segments_, scratch).main, is_resumed};
  }

  void copy_active_row(const kernels::GtsvArrays& from, const kernels::GtsvArrays& to) const {
    std::memcpy(to.main, from.main, run_bytes_);
    std::memcpy(to.upper, from.upper, run_bytes_);
    std::memcpy(to.x, from.x, run_bytes_);
  }

  bool solve_fused(const kernels::GtsvOperands& operands, bool writes, bool& is_graded,
                   std::byte* scratch) const {
    const kernels::GtsvArrays rows = rows_from(0, scratch);
    const auto passes = [&](kernels::GtsvVariant::Eliminate kernel) {
      clear_end(order_, scratch);
      return kernel(rows, order_, kernels_.systems, screen(scratch), &operands) ||
             kernels_.is_even(rows, order_, screen(scratch));
    };
    is_graded = is_graded || !passes(kernels_.eliminate_unscreened);
    if (is_graded && !passes(kernels_.eliminate)) return false;
    if (!writes) return true;
    std::memset(rows_from(order_, scratch).x, 0, kSpareRows * run_bytes_);
    kernels_.substitute(rows_from(0, scratch), order_, &operands);
    return true;
  }

  kernels::GtsvOperands operands(const BatchItem& item, const Tile& rhs,
                                 const Tile& solution) const {
    const auto diagonal = [&](Bands::PartName name) {
      const Bands::Part& part = system_.bands.parts[name];
      const int64_t offset = system_.bands.offsets(name).begin;
      return Tile{
          part.diagonals.at(offset, std::max<int64_t>(-offset, 0)) + item.offset(part.batch), size_,
          item.step(part.batch)};
    };
    const Tile lower = diagonal(Bands::kLower);
    const Tile main = diagonal(Bands::kMain);
    const Tile upper = diagonal(Bands::kUpper);
    // Packed bands are one stretch of memory, which the three requests of a row then share.
    const bool packed = main.column_step == 3 * order_ * size_;
    const Tile& first = upper.start < lower.start ? upper : lower;
    return {{lower, main, upper, rhs},
            solution,
            packed ? std::array{next(first, 3, 0), next(first, 3, 1), next(first, 3, 2), next(rhs)}
                   : std::array{next(lower), next(main), next(upper), next(rhs)},
            next(solution)};
  }

  // For the item that follows along the axis, which nearly always comes next.
  kernels::PrefetchStream next(const Tile& operand, int64_t parts = 1, int64_t part = 0) const {
    const int64_t offset = kernels_.systems * operand.column_step + part * run_bytes_;
    return {reinterpret_cast<uintptr_t>(operand.start) + offset,
            order_ <= kLongestPrefetched ? parts * run_bytes_ : 0};
  }

  kernels::GtsvArrays rows_from(int64_t row, std::byte* scratch) const {
    std::byte* start = scratch + row * run_bytes_;
    return {start, start + array_bytes_, start + 2 * array_bytes_, start + 3 * array_bytes_};
  }

  void clear_end(int64_t rows, std::byte* scratch) const {
    const kernels::GtsvArrays last = rows_from(rows - 1, scratch);
    for (std::byte* outside :
         {last.lower, last.upper, last.main + run_bytes_, last.x + run_bytes_}) {
      std::memset(outside, 0, kSpareRows * run_bytes_);
    }
  }

  const Context& context_;
  const GbsvPlan& plan_;
  const kernels::GtsvVariant& kernels_;
  const BandedSystem& system_;
  BandPacker packer_;
  Mover read_;
  Mover write_;
  int64_t order_;
  double suspect_share_;
  int64_t size_;
  int64_t run_bytes_;
  int64_t segment_rows_;
  int64_t segments_;
  int64_t array_bytes_;
};

}  // namespace tensor::linalg
