#include "random/tiles.h"

#include <algorithm>

#include "iter/transfer.h"
#include "kernels/random/distributions.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr int64_t kTile = kRandomTile;
constexpr int64_t kGroup = kernels::kRandomGroup;

// Tiles are aligned in the generator's positions, so the first and last may be partial.
class Tiling {
 public:
  Tiling(Isa isa, uint64_t start, const View& result)
      : isa_(isa),
        result_(result),
        start_(start),
        size_(result.size()),
        lead_(static_cast<int64_t>(start % kRandomTile)),
        contiguous_(result.is_contiguous()) {}

  int64_t tiles() const { return size_ > 0 ? ceil_divide(lead_ + size_, kTile) : 0; }
  size_t staging_bytes() const { return kTile * result_.element_size(); }

  // `scratch` holds the staging area, then the sampler's workspace.
  void fill(int64_t tile, const Sampler& sampler, std::byte* scratch) const {
    const Range elements{std::max<int64_t>(tile * kTile - lead_, 0),
                         std::min((tile + 1) * kTile - lead_, size_)};
    const Positions positions = groups_around(elements);
    const int64_t width = result_.element_size();
    std::byte* workspace = scratch + staging_bytes();
    if (contiguous_ && static_cast<int64_t>(positions.count) == elements.size()) {
      sampler.sample(positions, result_.data + elements.begin * width, workspace);
      return;
    }
    sampler.sample(positions, scratch, workspace);
    const std::byte* wanted = scratch + positions.wanted.begin * width;
    unpack_elements(isa_, wanted, elements, result_);
  }

 private:
  Positions groups_around(Range elements) const {
    const int64_t skipped = (lead_ + elements.begin) % kGroup;
    const Range wanted{skipped, skipped + elements.size()};
    return {start_ + elements.begin - skipped, static_cast<size_t>(round_up(wanted.end, kGroup)),
            wanted};
  }

  Isa isa_;
  const View& result_;
  uint64_t start_;
  int64_t size_;
  int64_t lead_;
  bool contiguous_;
};

}  // namespace

void fill_tiles(Context& context, Rng& rng, const Sampler& sampler, Tensor& result) {
  result.require_writable();
  Reservation positions(rng, result.size());
  fill_tiles_from(context, positions.start(), sampler, result);
  positions.keep();
}

void fill_tiles_from(Context& context, uint64_t start, const Sampler& sampler, const View& result) {
  const Tiling tiling(context.isa(), start, result);
  const Split split = context.split(
      tiling.tiles(), static_cast<double>(result.size()) * sampler.nanoseconds_per_value());
  const Scratch scratch(context.heap(), tiling.staging_bytes() + sampler.workspace_bytes(),
                        split.workers);
  context.parallel_for(split, [&](Range tiles, int worker) {
    for (int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
      tiling.fill(tile, sampler, scratch.of(worker));
    }
  });
}

}  // namespace tensor
