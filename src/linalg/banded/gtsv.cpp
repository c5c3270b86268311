#include "linalg/banded/gtsv.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "linalg/banded/factored_solve.h"
#include "linalg/banded/gtsv_solver.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

constexpr double kNanosecondsPerRow = 10;

// The heap keeps a block of this size between calls.
constexpr int64_t kMostBackupBytes = (4 << 20) - 4096;

// What the solution held, for as many of the first groups as there is room for.
class Backup {
 public:
  Backup(Context& context, const View& solution, const Groups& groups, bool wanted)
      : solution_(solution),
        copy_(context.isa(), solution.dtype, solution.dtype),
        row_bytes_(row_count(solution) * solution.element_size()),
        group_bytes_(groups.lanes() * row_bytes_),
        count_(wanted ? std::min(kMostBackupBytes / group_bytes_, groups.count()) : 0),
        memory_(context.heap(), count_ * group_bytes_) {}

  int64_t count() const { return count_; }

  std::byte* place_for(int64_t index) const { return slot(index).start; }

  void save(int64_t index, const Group& group) const {
    const Tile stored = columns_of_systems(solution_, group).transposed();
    const int64_t rows = row_count(solution_);
    if (stored.row_step == rows * stored.column_step) {
      return copy_.row(stored, slot(index), group.systems * rows);
    }
    copy_(stored, slot(index), group.systems, rows);
  }

  void restore(int64_t index, const Group& group) const {
    copy_(slot(index), columns_of_systems(solution_, group).transposed(), group.systems,
          row_count(solution_));
  }

 private:
  Tile slot(int64_t index) const {
    return {memory_.of() + index * group_bytes_, row_bytes_, solution_.element_size()};
  }

  const View& solution_;
  Mover copy_;
  int64_t row_bytes_;
  int64_t group_bytes_;
  int64_t count_;
  SideScratch memory_;
};

// Past this share of groups that fail the screen, factoring all of them together is quicker.
constexpr int64_t kMostSuspectsOneIn = 4;

// Solves for a group through factors, into a row for each system.
void solve_suspect(Context& context, const Bands& bands, const View& rhs, const Group& group,
                   DType computed, uint32_t flags, std::byte* solutions) {
  Bands own = bands.entry(group);
  std::array<int64_t, 3> strides{};
  for (size_t part = 0; part < strides.size(); ++part) {
    const View& batch = bands.parts[part].batch;
    strides[part] = group.step(batch) / batch.element_size();
    own.parts[part].batch = {nullptr, batch.dtype, {&group.systems, 1}, {&strides[part], 1}};
  }
  const Tile sides = columns_of_systems(rhs, group);
  const Dims shape{group.systems, bands.order, 1};
  const Dims steps{sides.column_step / rhs.element_size(), sides.row_step / rhs.element_size(), 0};
  factor_and_solve(
      context, own,
      {{sides.start, rhs.dtype, shape, steps}, Layout::row_major(solutions, computed, shape)},
      computed, flags);
}

}  // namespace

bool try_gtsv(Context& context, const Bands& bands, const View& rhs, const View& solution,
              DType computed, uint32_t flags, Result kind) {
  const kernels::GtsvKernels& kernels = kernels::gtsv_kernels(context.isa(), computed);
  const Groups groups(batch_axes(solution, 2).shape, kernels.interleaved.systems);
  const auto split = [&](int64_t count) {
    return context.split(count, static_cast<double>(count * bands.order) * kNanosecondsPerRow);
  };
  const int workers = split(groups.count()).workers;
  const GtsvSolver sweep(context, bands, rhs, solution, computed,
                         groups.lanes() > 1 ? kernels.interleaved : kernels.single, workers);
  const Scratch scratch(context.heap(), sweep.scratch_bytes(), workers);
  const bool guards = kind == Result::is_the_callers && groups.count() > 1;
  const Backup backup(context, solution, groups, guards);

  // Groups that could not be restored are eliminated once before any of them is written.
  const int64_t unguarded = guards ? groups.count() - backup.count() : 0;
  const SideScratch marks(context.heap(), groups.count());
  bool* is_suspect = marks.of<bool>();
  std::fill_n(is_suspect, groups.count(), false);
  std::atomic<int64_t> suspects = 0;
  const auto goes_on = [&] { return suspects <= groups.count() / kMostSuspectsOneIn; };
  int64_t done = 0;
  const auto pass = [&](Range range, bool writes) {
    const Stage stage(context, Range{done, done + range.size()}, groups.count() + unguarded);
    done += range.size();
    context.parallel_for(split(range.size()), [&](Range items, int worker) {
      bool is_graded = false;
      for (int64_t item = range.begin + items.begin; item < range.begin + items.end; ++item) {
        const Group group = groups[item];
        const bool sweeps = goes_on() && !is_suspect[item];
        const bool on_the_way = sweeps && item < backup.count() && sweep.can_be_backed_up(group);
        if (item < backup.count() && !on_the_way) backup.save(item, group);
        std::byte* place = on_the_way ? backup.place_for(item) : nullptr;
        if (!sweeps || sweep.solve(group, writes, place, is_graded, scratch.of(worker))) continue;
        is_suspect[item] = true;
        ++suspects;
      }
      // Streamed stores are ordered by nothing weaker.
      std::atomic_thread_fence(std::memory_order_seq_cst);
    });
  };
  const auto restore = [&] {
    for (int64_t item = 0; item < backup.count(); ++item) backup.restore(item, groups[item]);
  };
  // Calls body(group, room for its solutions) for each group that failed the screen.
  const int64_t row_bytes = bands.order * size_of(computed);
  const auto for_each_suspect = [&](std::byte* room, const auto& body) {
    for (int64_t item = 0, left = suspects; left > 0; ++item) {
      if (!is_suspect[item]) continue;
      const Unreported unreported(context);
      context.checkpoint();
      body(groups[item], room + --left * groups.lanes() * row_bytes);
    }
  };
  const Range last{groups.count() - unguarded, groups.count()};
  pass({0, last.begin}, true);
  if (goes_on() && unguarded > 0) pass(last, false);
  if (!goes_on()) {
    restore();
    return false;
  }
  try {
    const SideScratch room(context.heap(), suspects * groups.lanes() * row_bytes);
    for_each_suspect(room.of(), [&](const Group& group, std::byte* solutions) {
      solve_suspect(context, bands, rhs, group, computed, flags, solutions);
    });
    if (unguarded > 0) pass(last, true);
    for_each_suspect(room.of(), [&](const Group& group, std::byte* solutions) {
      const Mover write(context.isa(), computed, solution.dtype);
      write({solutions, row_bytes, size_of(computed)},
            columns_of_systems(solution, group).transposed(), group.systems, bands.order);
    });
  } catch (const Error& error) {
    restore();
    if (error.status() != TSR_SINGULAR) throw;
    return false;
  } catch (...) {
    restore();
    throw;
  }
  return true;
}

}  // namespace tensor::linalg
