#pragma once

// Sharing out a batch whose entries are cut into parts.

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "base/arithmetic.h"
#include "iter/loop_nest.h"
#include "linalg/matrices.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The matrix of a batch that lies `offset` bytes after the first.
inline Tile matrix_at(const View& x, int64_t offset) {
  Tile matrix = first_matrix(x);
  matrix.start += offset;
  return matrix;
}

// Part `index` of `length`, in parts of `each`.
inline Range part_of(int64_t length, int64_t each, int64_t index) {
  return {index * each, index * each + std::min(each, length - index * each)};
}

// Returns work(), which stands for this part of the running stage.
template <class Work>
auto in_stage(const Context& context, double from, double to, const Work& work) {
  const Stage stage(context, from, to);
  return work();
}

// A plain pass over this many elements is short enough to go between checkpoints.
inline constexpr int64_t kCheckedElements = 1 << 15;
// So is one over this many rows of any dense matrix that could be factored in minutes.
inline constexpr int64_t kCheckedRows = 64;

// Calls body(a part of `length`) for each part of `each` in turn, with checkpoints between them.
template <class Body>
void for_each_part(const Context& context, int64_t length, int64_t each, const Body& body) {
  for (int64_t first = 0; first < length; first += each) {
    if (first > 0) context.checkpoint(first, length);
    body(Range{first, first + std::min(each, length - first)});
  }
}

// How many parts to cut each entry into, so that every worker gets about as much.
inline int64_t parts_wanted(int64_t entries, int workers) {
  return entries < 4 * workers ? workers / std::gcd(entries, workers) : 1;
}

// The length of each of up to `parts` parts, which is a multiple of `grain` unless it is the whole.
inline int64_t part_length(int64_t length, int64_t parts, int64_t grain) {
  return parts == 1 ? length : std::min(length, round_up(ceil_divide(length, parts), grain));
}

inline int64_t longest_length(const LoopNest& nest) {
  return nest.loops().empty() ? 1 : std::ranges::max(nest.loops(), {}, &Loop::length).length;
}

inline Loop take_longest(LoopNest& nest) {
  const auto loops = nest.loops();
  return nest.take(std::ranges::max_element(loops, {}, &Loop::length) - loops.begin());
}

// Calls body(offsets, part, worker) for each of `parts` parts at each position of the loops.
template <class Body>
void share_parts(Context& context, int workers, const LoopNest& loops, int64_t parts,
                 const Body& body) {
  context.parallel_for({loops.iterations() * parts, workers}, [&](Range items, int worker) {
    Cursor cursor(loops, items.begin / parts);
    for (int64_t left = items.size(), part = items.begin % parts; left > 0; --left) {
      body(Steps{cursor.offset(0), cursor.offset(1), cursor.offset(2)}, part, worker);
      if (++part < parts) continue;
      part = 0;
      cursor.advance();
    }
  });
}

// Calls body(offsets, count, worker) for each group of up to `size` entries along `batch`, at each
// position of the loops.
template <class Body>
void share_groups(Context& context, int workers, const LoopNest& loops, const Loop& batch,
                  int64_t size, const Body& body) {
  share_parts(context, workers, loops, ceil_divide(batch.length, size),
              [&](Steps offsets, int64_t index, int worker) {
                const Range group = part_of(batch.length, size, index);
                for (size_t i = 0; i < offsets.size(); ++i)
                  offsets[i] += group.begin * batch.steps[i];
                body(offsets, group.size(), worker);
              });
}

}  // namespace tensor::linalg
