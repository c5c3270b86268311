#pragma once

// The batch driver. A Batch plans the leading axes of any number of operands, and a BatchDriver
// runs a routine for one entry over it, with threads, scratch memory and progress:
//
//   const Batch batch(results.shape, matrices, results);
//   BatchDriver(context, batch, {nanoseconds, scratch_bytes})
//       .run([&](const BatchItem& item, const Team& team) {
//         decompose(item.start(matrices), item.start(results), team.scratch);
//       });
//
// Every View here has only an operand's batch axes.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/arithmetic.h"
#include "iter/plan.h"
#include "runtime/context.h"
#include "runtime/scratch.h"

namespace tensor {

// Part `index` of `length`, in parts of `each`.
inline Range part_of(int64_t length, int64_t each, int64_t index) {
  return {index * each, index * each + std::min(each, length - index * each)};
}

// The length of each of up to `parts` parts, which is a multiple of `grain` unless it is the whole.
inline int64_t part_length(int64_t length, int64_t parts, int64_t grain) {
  return parts == 1 ? length : std::min(length, round_up(ceil_divide(length, parts), grain));
}

// x without its last `inner` axes.
inline View batch_axes(const View& x, size_t inner) {
  return {x.data, x.dtype, x.shape.first(x.rank() - inner), x.strides.first(x.rank() - inner)};
}

// How an error names the matrix at a row-major position of a batch.
std::string matrix_name(Extents batch, int64_t position);

// Entries in row-major order, and the items of work that they make. An item is one entry, unless
// the batch is interleaved or cut.
class Batch {
 public:
  // Merges the axes that all the operands allow, and then serves no others but row-major ones of
  // this shape. Given none, it merges nothing and serves all that broadcast to the shape.
  template <class... Views>
  explicit Batch(Extents shape, const Views&... operands) : loops_(shape) {
    if constexpr (sizeof...(operands) > 0) loops_.merge(operands...);
  }

  // A routine that can do a loop's work itself may take it out, before it calls anything below.
  LoopPlan& loops() { return loops_; }

  // The most entries that could be interleaved. Ask before `interleave`.
  int64_t longest() const { return loops_[loops_.longest()].length; }

  // Makes each item a group of up to `lanes` neighbours along the longest loop. Call it once.
  void interleave(int64_t lanes);

  // How many parts each item should be cut into, for all the workers that `nanoseconds` are worth
  // to get about as much. The routine may already have `pieces` of each to give out.
  int64_t parts_wanted(const Context& context, double nanoseconds, int64_t pieces = 1) const;

  // Makes `parts` items of each entry or group.
  void cut(int64_t parts) { parts_ = parts; }

  int64_t lanes() const { return lanes_; }
  int64_t items() const { return loops_.iterations() * parts_; }

 private:
  friend class BatchDriver;
  friend class BatchItem;

  LoopPlan loops_;
  Loop across_lanes_ = Loop::once();
  size_t grouped_level_ = 0;
  int64_t lanes_ = 1;
  int64_t parts_ = 1;
};

class BatchItem {
 public:
  BatchItem(const Batch& batch, int64_t number)
      : batch_(batch),
        cursor_(batch.loops_, batch.parts_ == 1 ? number : number / batch.parts_),
        number_(number),
        part_(batch.parts_ == 1 ? 0 : number % batch.parts_) {}

  int64_t number() const { return number_; }
  int64_t part() const { return part_; }
  int64_t lanes() const { return batch_.lanes_; }

  // How many of the lanes hold an entry.
  int64_t count() const {
    if (lanes() == 1) return 1;
    const int64_t first = cursor_.index(batch_.grouped_level_) * lanes();
    return std::min(lanes(), batch_.across_lanes_.length - first);
  }

  // Where an operand has the first entry, and how far it is to the next lane's, in bytes.
  int64_t offset(const View& x) const { return cursor_.offset(x); }
  std::byte* start(const View& x) const { return x.data + offset(x); }
  int64_t step(const View& x) const { return batch_.across_lanes_.step(x); }

  // The same as row-major positions, for arrays with a value for each entry.
  int64_t position() const;
  int64_t position_step() const;

  void advance() {
    ++number_;
    if (++part_ < batch_.parts_) return;
    part_ = 0;
    cursor_.advance();
  }

 private:
  const Batch& batch_;
  Cursor<> cursor_;
  int64_t number_;
  int64_t part_;
};

// The workers on one item, each with a share of scratch. A team of one stays on its thread.
struct Team {
  // Calls body(Range items, std::byte* scratch) until `count` items are covered.
  template <class Body>
  void for_each(int64_t count, const Body& body) const {
    context.parallel_for({count, workers},
                         [&](Range items, int worker) { body(items, scratch + worker * share); });
  }

  // As many of the workers as a step of this many nanoseconds is worth.
  Team worth(double nanoseconds) const {
    return {context, context.split(workers, nanoseconds).workers, scratch, share, common};
  }

  Context& context;
  int workers;
  std::byte* scratch;  // the first worker's
  size_t share;
  std::byte* common = nullptr;
};

struct BatchCost {
  double nanoseconds;        // a rough guess, for the whole batch on one core
  size_t scratch_bytes = 0;  // for each worker
  int largest_team = 1;      // the most workers that the routine can use on one item
  size_t common_bytes = 0;   // for each team, besides
};

// Takes all its memory when it is made. Workers have items of their own, unless more of them can be
// kept busy as one team, which then takes the items in turn.
class BatchDriver {
 public:
  // Memory that is `lent` starts on a cache line, and has `bytes_needed`.
  BatchDriver(Context& context, const Batch& batch, const BatchCost& cost,
              std::byte* lent = nullptr);

  static size_t bytes_needed(const Context& context, const Batch& batch, const BatchCost& cost);

  // Calls routine(const BatchItem&, const Team&) for every item, as the call's dominant loop.
  // Within it, `checkpoint(done, total)` reports on that item.
  template <class Routine>
  void run(const Routine& routine) const {
    run_stretches({0, batch_.items()}, [&](BatchItem& item, int64_t end, const Team& team) {
      for (; item.number() < end; item.advance()) routine(item, team);
    });
  }

  // For a routine so short that asking its item for offsets would show: calls routine(item, team,
  // a cursor that has the offsets of `operands` ready).
  template <size_t kBound, class Routine>
  void run(const std::array<const View*, kBound>& operands, const Routine& routine) const {
    run_stretches({0, batch_.items()}, [&](BatchItem& item, int64_t end, const Team& team) {
      Cursor<kBound> cursor(batch_.loops_, item.number() / batch_.parts_, operands);
      while (item.number() < end) {
        routine(item, team, cursor);
        item.advance();
        if (item.part() == 0) cursor.advance();
      }
    });
  }

  // For a routine that covers only some items, or keeps something from one to the next: calls
  // body(the first item of a stretch, the number that ends it, team).
  template <class Body>
  void run_stretches(Range items, const Body& body) const {
    const int workers = static_cast<int>(std::min<int64_t>(staff_.teams, items.size()));
    context_.parallel_for({items.size(), workers}, [&](Range stretch, int worker) {
      BatchItem item(batch_, items.begin + stretch.begin);
      std::byte* common = scratch_ + worker * staff_.team_bytes();
      body(item, items.begin + stretch.end,
           Team{context_, staff_.team_size, common + staff_.common, staff_.share, common});
    });
  }

 private:
  struct Staff {
    Staff(const Context& context, const Batch& batch, const BatchCost& cost);

    size_t team_bytes() const { return common + team_size * share; }

    int teams;
    int team_size = 1;
    size_t share;
    size_t common;
  };

  Context& context_;
  const Batch& batch_;
  Staff staff_;
  Scratch own_;
  std::byte* scratch_;
};

}  // namespace tensor
