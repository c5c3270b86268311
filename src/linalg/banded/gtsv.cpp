#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "linalg/banded/gbsv.h"
#include "linalg/banded/gtsv_solver.h"

namespace tensor::linalg {
namespace {

constexpr double kNanosecondsPerRow = 10;

// The heap keeps a block of this size between calls.
constexpr int64_t kMostBackupBytes = (4 << 20) - 4096;

// Past this share of items that fail the screen, factoring all of them together is quicker.
constexpr int64_t kMostSuspectsOneIn = 4;

// How far an item has got. A suspect failed the screen, and its solution is not written.
enum class State : uint8_t { untouched, started, suspect };

// What the solution held, for as many of the first items as there is room for. Those that were
// started get it back, unless the backup is dismissed.
class Backup {
 public:
  Backup(Context& context, const View& solution, const Batch& batch, const State* states,
         bool wanted)
      : solution_(solution),
        batch_(batch),
        states_(states),
        copy_(context.isa(), solution.dtype, solution.dtype),
        row_bytes_(row_count(solution) * solution.element_size()),
        count_(wanted ? std::min(kMostBackupBytes / (batch.lanes() * row_bytes_), batch.items())
                      : 0),
        memory_(context.heap(), count_ * batch.lanes() * row_bytes_) {}

  ~Backup() {
    for (int64_t number = 0; number < count_; ++number) {
      if (states_[number] != State::started) continue;
      const BatchItem item(batch_, number);
      copy_(slot(item), by_system(solution_, item).transposed(), item.count(),
            row_count(solution_));
    }
  }

  int64_t count() const { return count_; }
  void dismiss() { count_ = 0; }

  void save(const BatchItem& item) const {
    const Tile stored = by_system(solution_, item).transposed();
    const int64_t rows = row_count(solution_);
    if (stored.row_step == rows * stored.column_step) {
      return copy_.row(stored, slot(item), item.count() * rows);
    }
    copy_(stored, slot(item), item.count(), rows);
  }

 private:
  Tile slot(const BatchItem& item) const {
    return {memory_.of() + item.number() * item.lanes() * row_bytes_, row_bytes_,
            solution_.element_size()};
  }

  const View& solution_;
  const Batch& batch_;
  const State* states_;
  Mover copy_;
  int64_t row_bytes_;
  int64_t count_;
  SideScratch memory_;
};

// Solves an item's systems through factors, into a row for each. Returns false if one is singular.
bool try_gbsv(Context& context, const BandedSystem& system, const BatchItem& item,
              std::byte* rows) {
  const int64_t count = item.count();
  Bands bands = system.bands.entry(item);
  std::array<int64_t, 3> strides{};
  for (size_t part = 0; part < strides.size(); ++part) {
    const View& batch = system.bands.parts[part].batch;
    strides[part] = item.step(batch) / batch.element_size();
    bands.parts[part].batch = {nullptr, batch.dtype, {&count, 1}, {&strides[part], 1}};
  }
  const Tile rhs = by_system(system.rhs, item);
  const int64_t size = system.rhs.element_size();
  const std::array<int64_t, 3> shape{count, bands.order, 1};
  const std::array<int64_t, 3> rhs_strides{rhs.column_step / size, rhs.row_step / size, 0};
  const std::array<int64_t, 3> row_strides{bands.order, 1, 1};
  try {
    gbsv(context, {bands,
                   {rhs.start, system.rhs.dtype, shape, rhs_strides},
                   {rows, system.computed, shape, row_strides},
                   system.computed,
                   system.flags});
  } catch (const Error& error) {
    if (error.status() != TSR_SINGULAR) throw;
    return false;
  }
  return true;
}

// Passes of the solver over a batch, which set aside the items that fail its screen.
class Passes {
 public:
  Passes(Context& context, const BandedSystem& system, const GbsvPlan& plan, const Batch& batch)
      : context_(context),
        batch_(batch),
        nanoseconds_(static_cast<double>(batch.items() * system.bands.order) * kNanosecondsPerRow),
        solver_(context, system, plan, context.split(batch.items(), nanoseconds_).workers),
        driver_(context, batch, {nanoseconds_, solver_.scratch_bytes()}),
        states_(context.heap(), batch.items()) {
    std::fill_n(states(), batch.items(), State::untouched);
  }

  State* states() const { return states_.of<State>(); }
  int64_t suspects() const { return suspects_; }
  bool goes_on() const { return suspects_ <= batch_.items() / kMostSuspectsOneIn; }

  // Only screens the items, unless it `writes`.
  void run(Range items, bool writes, const Backup& backup) {
    driver_.run_stretches(items, [&](BatchItem& item, int64_t end, const Team& team) {
      for (bool is_graded = false; item.number() < end && goes_on(); item.advance()) {
        State& state = states()[item.number()];
        if (state == State::suspect) continue;
        if (item.number() < backup.count()) backup.save(item);
        state = State::started;
        if (solver_.solve(item, writes, is_graded, team.scratch)) continue;
        state = State::suspect;
        ++suspects_;
      }
    });
  }

  // Whether visit(item, how many suspects follow it) is true of them all.
  template <class Visit>
  bool all_suspects(const Visit& visit) const {
    const Unreported unreported(context_);
    for (int64_t number = 0, left = suspects_; left > 0; ++number) {
      if (states()[number] != State::suspect) continue;
      context_.checkpoint();
      if (!visit(BatchItem(batch_, number), --left)) return false;
    }
    return true;
  }

 private:
  Context& context_;
  const Batch& batch_;
  double nanoseconds_;
  GtsvSolver solver_;
  BatchDriver driver_;
  SideScratch states_;
  std::atomic<int64_t> suspects_ = 0;
};

}  // namespace

bool try_gtsv(Context& context, const BandedSystem& system, const GbsvPlan& plan) {
  Batch batch(batch_axes(system.solution, 2).shape);
  batch.interleave(plan.lanes);
  Passes passes(context, system, plan, batch);
  Backup backup(context, system.solution, batch, passes.states(), plan.backs_up);

  // Items that could not be restored are written last, when nothing more can fail.
  const Range last{plan.guards ? backup.count() : batch.items(), batch.items()};
  {
    std::optional<Unreported> unreported;
    if (last.size() > last.begin) unreported.emplace(context);
    passes.run({0, last.begin}, true, backup);
    passes.run(last, false, backup);
  }
  if (!passes.goes_on()) return false;

  const int64_t row_bytes = system.bands.order * size_of(system.computed);
  const SideScratch solved(context.heap(), passes.suspects() * plan.lanes * row_bytes);
  const auto rows = [&](int64_t index) { return solved.of() + index * plan.lanes * row_bytes; };
  const bool are_regular = passes.all_suspects([&](const BatchItem& item, int64_t index) {
    return try_gbsv(context, system, item, rows(index));
  });
  if (!are_regular) return false;

  backup.dismiss();
  passes.run(last, true, backup);
  return passes.all_suspects([&](const BatchItem& item, int64_t index) {
    const Mover write(context.isa(), system.computed, system.solution.dtype);
    write({rows(index), row_bytes, size_of(system.computed)},
          by_system(system.solution, item).transposed(), item.count(), system.bands.order);
    return true;
  });
}

}  // namespace tensor::linalg
