#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "base/small_vector.h"
#include "core/layout.h"
#include "kernels/sparse/quotients.h"
#include "sparse/pattern.h"

namespace tensor {

// Entries are handled this many at a time, so that their offsets and operands stay in the L1 cache.
inline constexpr int64_t kEntriesPerBlock = 512;

// What reaching an entry's cell costs, between a dense side in cache and one in memory.
inline constexpr double kNanosecondsPerEntry = 1.5;

template <class Body>
void for_each_block(Range items, const Body& body) {
  for (int64_t begin = items.begin; begin < items.end; begin += kEntriesPerBlock) {
    body(Range{begin, std::min(begin + kEntriesPerBlock, items.end)});
  }
}

// Reaches the cells of a pattern's entries in a dense view that broadcasts to its shape.
class Locator {
 public:
  static constexpr size_t kScratchPerEntry = sizeof(int64_t);

  // `offsets` are those of the entries' cells in the view, if the caller has them.
  Locator(Isa isa, const Pattern& pattern, const View& dense, const uint32_t* offsets = nullptr);

  // Copy the entries' cells to packed memory, and add packed values to them in order. Both are of
  // the view's dtype. `excess` is null, or as for kernels::scatter_add_compensated.
  void gather(Range entries, std::byte* scratch, std::byte* packed) const;
  void scatter_add(Range entries, std::byte* scratch, const std::byte* packed,
                   std::byte* excess) const;

 private:
  // How offsets are found, from fastest to slowest.
  enum class Route : uint8_t { listed, from_positions, from_indices };

  bool try_narrow_offsets();
  void weigh_axes();

  // Calls use(kernels::Scattered<Offset>) with the entries' cells.
  template <class Use>
  void locate(Range entries, std::byte* scratch, const Use& use) const;
  void offsets_from_indices(Range entries, int64_t* offsets) const;

  Isa isa_;
  const Pattern& pattern_;
  const View& dense_;
  const uint32_t* listed_;  // the offsets or the positions
  Route route_ = Route::from_indices;
  uint32_t first_ = 0;  // the view's first element, counted from its lowest
  uint32_t slope_ = 0;
  SmallVector<kernels::WeightedQuotient, kMaxRank> quotients_;
};

}  // namespace tensor
