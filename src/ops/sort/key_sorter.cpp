#include "ops/sort/key_sorter.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "base/small_vector.h"

namespace tensor {
namespace {

// From this length on, a closer median saves more than sorting a larger sample costs.
constexpr int64_t kLongPiece = 4096;
constexpr int64_t kLargeSample = 63;

// Threads get several pieces each, because pieces differ in length.
constexpr int kPiecesPerWorker = 4;
constexpr int kMostPieces = 128;

// A watched sort of this many keys is cut into pieces even for one thread, so that it can report.
constexpr int64_t kLongWatchedSort = 1 << 19;

template <class Key>
Key median_of(Key a, Key b, Key c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

}  // namespace

template <class Key>
auto KeySorter<Key>::whole(Key* keys, int64_t count) const -> Piece {
  const auto bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(count)));
  return {keys, count, std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max(),
          patience_ * bits};
}

template <class Key>
bool KeySorter<Key>::needs_splitting(const Piece& piece) const {
  return piece.count > kernels_.few && piece.lowest < piece.highest;
}

template <class Key>
Key KeySorter<Key>::sample_median(const Piece& piece) const {
  if (piece.count < kLongPiece) {
    const int64_t gap = piece.count / 9;
    const auto third = [&](int64_t first) {
      const Key* at = piece.keys + gap / 2 + first * gap;
      return median_of(at[0], at[3 * gap], at[6 * gap]);
    };
    return median_of(third(0), third(1), third(2));
  }
  // The gaps grow, so that no period in the keys can match them.
  std::array<Key, kLargeSample> sample;
  const int64_t size = std::min(kLargeSample, kernels_.few - 1);
  const int64_t gap = piece.count / size;
  for (int64_t i = 0; i < size; ++i) sample[i] = piece.keys[i * gap + i * i / 4 % 64];
  kernels_.sort_few(sample.data(), size);
  return sample[size / 2];
}

// The pivot stays below the upper bound, so both parts have narrower bounds. A run of equal keys is
// thus fenced in by two passes, and then left alone.
template <class Key>
auto KeySorter<Key>::split(const Piece& piece) const -> std::array<Piece, 2> {
  const Key pivot = piece.samples_left > 0 ? std::min<Key>(sample_median(piece), piece.highest - 1)
                                           : std::midpoint(piece.lowest, piece.highest);
  const int64_t lower = kernels_.partition(piece.keys, piece.count, pivot);
  const int left = piece.samples_left - 1;
  return {Piece{piece.keys, lower, piece.lowest, pivot, left},
          Piece{piece.keys + lower, piece.count - lower, pivot + 1, piece.highest, left}};
}

template <class Key>
void KeySorter<Key>::sort_piece(const Piece& piece) const {
  // The shorter part goes first, so at most one waits for each bit of the count.
  SmallVector<Piece, std::numeric_limits<int64_t>::digits> waiting{piece};
  while (!waiting.empty()) {
    Piece next = waiting.back();
    waiting.pop_back();
    while (needs_splitting(next)) {
      const std::array<Piece, 2> parts = split(next);
      const size_t shorter = parts[1].count < parts[0].count ? 1 : 0;
      waiting.push_back(parts[1 - shorter]);
      next = parts[shorter];
    }
    if (next.count > 1 && next.lowest < next.highest) kernels_.sort_few(next.keys, next.count);
  }
}

template <class Key>
void KeySorter<Key>::sort_together(Context& context, const Piece& all, int workers) const {
  std::array<Piece, kMostPieces> pieces{all};
  const int wanted =
      context.is_watched() ? kMostPieces : std::min(workers * kPiecesPerWorker, kMostPieces);
  int count = 1;
  for (; count < wanted; count *= 2) {
    const Unreported splitting(context);
    context.parallel_for({count, std::min(workers, count)}, [&](Range range, int /*worker*/) {
      for (int64_t i = range.begin; i < range.end; ++i) {
        if (!needs_splitting(pieces[i])) continue;
        const std::array<Piece, 2> parts = split(pieces[i]);
        pieces[i] = parts[0];
        pieces[count + i] = parts[1];
      }
    });
  }
  context.parallel_for({count, std::min(workers, count)}, [&](Range range, int /*worker*/) {
    for (int64_t i = range.begin; i < range.end; ++i) sort_piece(pieces[i]);
  });
}

template <class Key>
void KeySorter<Key>::sort(Key* keys, int64_t count, Context* threads) const {
  if (count <= kernels_.few) {
    if (count > 1) kernels_.sort_few(keys, count);
    return;
  }
  if (std::is_sorted(keys, keys + count)) return;
  if (std::is_sorted(keys, keys + count, std::greater())) return std::reverse(keys, keys + count);
  const double nanoseconds = static_cast<double>(count) * kNanosecondsPerKey;
  const int workers = threads != nullptr ? threads->split(count, nanoseconds).workers : 1;
  const bool reports = threads != nullptr && threads->is_watched() && count >= kLongWatchedSort;
  if (workers > 1 || reports) return sort_together(*threads, whole(keys, count), workers);
  sort_piece(whole(keys, count));
}

template <class Key>
Key KeySorter<Key>::select(Key* keys, int64_t count, int64_t place) const {
  Piece piece = whole(keys, count);
  while (needs_splitting(piece)) {
    const std::array<Piece, 2> parts = split(piece);
    piece = parts[keys + place < parts[1].keys ? 0 : 1];
  }
  sort_piece(piece);
  return keys[place];
}

template class KeySorter<int32_t>;
template class KeySorter<int64_t>;

}  // namespace tensor
