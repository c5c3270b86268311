#include "kernels/sparse/coordinates.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse/coordinates.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Plain loops without branches, which compilers vectorise once they know the rank.
constexpr int64_t kAnyRank = -1;

template <int64_t kRank, bool kNotesPositions>
HWY_INLINE bool place_all(const int64_t* HWY_RESTRICT indices, int64_t count,
                          const int64_t* HWY_RESTRICT shape, int64_t given_rank,
                          uint32_t* HWY_RESTRICT positions) {
  const int64_t rank = kRank == kAnyRank ? given_rank : kRank;
  uint64_t signs = 0;
  for (int64_t entry = 0; entry < count; ++entry) {
    uint32_t position = 0;
    for (int64_t axis = 0; axis < rank; ++axis) {
      const auto coordinate = static_cast<uint64_t>(indices[entry * rank + axis]);
      signs |= coordinate | (static_cast<uint64_t>(shape[axis] - 1) - coordinate);
      position = position * static_cast<uint32_t>(shape[axis]) + static_cast<uint32_t>(coordinate);
    }
    if constexpr (kNotesPositions) positions[entry] = position;
  }
  return signs >> 63 == 0;
}

template <int64_t kRank>
bool place(const int64_t* indices, int64_t count, std::span<const int64_t> shape,
           uint32_t* positions) {
  const int64_t rank = std::ssize(shape);
  return positions != nullptr
             ? place_all<kRank, true>(indices, count, shape.data(), rank, positions)
             : place_all<kRank, false>(indices, count, shape.data(), rank, positions);
}

// Coordinates inside a shape differ by less than 2^63. A borrow from the axes within decides a tie,
// as in a long subtraction.
template <int64_t kRank>
bool ascend(const int64_t* indices, int64_t count, int64_t given_rank) {
  const int64_t rank = kRank == kAnyRank ? given_rank : kRank;
  const auto* coordinates = reinterpret_cast<const uint64_t*>(indices);
  uint64_t all = 1;
  for (int64_t entry = 1; entry < count; ++entry) {
    uint64_t borrow = 0;
    for (int64_t axis = rank - 1; axis >= 0; --axis) {
      const int64_t at = entry * rank + axis;
      borrow = (coordinates[at - rank] - coordinates[at] - borrow) >> 63;
    }
    all &= borrow;
  }
  return all != 0;
}

bool positions_ascend(const uint32_t* positions, int64_t count) {
  uint32_t falls = 0;
  for (int64_t i = 1; i < count; ++i) falls |= positions[i - 1] >= positions[i] ? 1 : 0;
  return falls == 0;
}

template <int64_t kRank>
void permute(const int64_t* HWY_RESTRICT indices, int64_t count, std::span<const int64_t> axes,
             int64_t* HWY_RESTRICT permuted) {
  const int64_t rank = kRank == kAnyRank ? std::ssize(axes) : kRank;
  if (kRank == 2 && axes[0] == 1) {
    for (int64_t i = 0; i < 2 * count; i += 2) {
      permuted[i] = indices[i + 1];
      permuted[i + 1] = indices[i];
    }
    return;
  }
  for (int64_t axis = 0; axis < rank; ++axis) {
    const int64_t source = axes[axis];
    for (int64_t i = 0; i < rank * count; i += rank) permuted[i + axis] = indices[i + source];
  }
}

template <int64_t kRank>
constexpr CoordinateKernels kKernels{place<kRank>, ascend<kRank>, positions_ascend,
                                     permute<kRank == 2 ? 2 : kAnyRank>};

}  // namespace

CoordinateKernels find_coordinate_kernels(int64_t rank) {
  if (rank == 1) return kKernels<1>;
  if (rank == 2) return kKernels<2>;
  if (rank == 3) return kKernels<3>;
  return rank == 4 ? kKernels<4> : kKernels<kAnyRank>;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

CoordinateKernels coordinate_kernels(Isa isa, int64_t rank) {
  return TENSOR_DISPATCH(isa, find_coordinate_kernels)(rank);
}

}  // namespace tensor::kernels
#endif
