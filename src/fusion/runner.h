#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/blocks.h"
#include "iter/chain.h"

namespace tensor::fusion {

// One worker's state. It runs a step again only when the block has moved along a loop that the
// step's value varies with.
class BlockRunner {
 public:
  // Where a step's value is now, and where it is computed.
  struct Slot {
    std::byte* value;
    std::byte* buffer;
    Tile first;  // for a load, its input where cursors count from
    alignas(double) std::array<std::byte, kLargestElement> single;
  };

  // With a `leaf`, cursors count from there.
  BlockRunner(const BlockPlan& plan, std::byte* workspace, const LeafPlace* leaf = nullptr);

  void write(const TileCursor<>& at, const Tile& target, NonTemporalWriter* writer = nullptr);

  // Computes the block only to throw for values that have no answer.
  void check(const TileCursor<>& at);

 private:
  enum class Pass : uint8_t { all, checking, before_chain };

  void write_row(const TileCursor<>& at, const Tile& target, NonTemporalWriter* writer);
  std::span<const Link> link_steps(const TileCursor<>& at, int64_t column, std::byte* answers,
                                   bool prefetches_answers);
  template <Pass kPass>
  void run(const TileCursor<>& at, TileSize size, std::byte* answer);
  Tile source(size_t load, const TileCursor<>& at) const {
    return at.tile(*steps_[load].source, slots_[load].first);
  }
  TileSize extent(const Step& step) const;
  Tile packed(StepId value) const;
  Tile tile_of(StepId value) const;

  const BlockPlan& plan_;
  std::span<const Step> steps_;
  Slot* slots_;
  Link* links_;
  TileSize size_{0, 0};
};

}  // namespace tensor::fusion
