#include "iter/transfer.h"

#include <array>

#include "core/overlap.h"
#include "iter/cost.h"
#include "iter/map.h"
#include "iter/tiling.h"
#include "kernels/copy.h"

namespace tensor {
namespace {

// A copy within one dtype, which goes from tile to tile with no buffer between.
class CopyPlan {
 public:
  CopyPlan(Isa isa, const View& source, const View& result)
      : tiling_(std::array{&result, &source}, result.element_size()),
        copy_(kernels::copy_kernel(isa, result.element_size())) {
    tiling_.cut(false);
  }

  Range tiles() const { return {0, tiling_.tile_count()}; }

  void run(Range tiles) const {
    const TileLoops& loops = tiling_.loops();
    const int64_t planes = loops.planes.iterations();
    Cursor cursor(loops.planes, 0);
    tiling_.for_each(tiles, [&](const Corners& corners, TileSize size) {
      const auto tile = [&](size_t operand) {
        return kernels::Tile{corners[operand] + cursor.offset(operand), loops.rows.steps[operand],
                             loops.columns.steps[operand]};
      };
      for (int64_t plane = 0; plane < planes; ++plane, cursor.advance()) {
        copy_(tile(1), tile(0), size.rows, size.columns);
      }
    });
  }

 private:
  Tiling tiling_;
  kernels::CopyKernel copy_;
};

// Covers a range of row-major positions with the fewest boxes, at most two for each axis, and calls
// visit(box, its packed twin) on each.
template <class Visit>
void for_each_box(const View& x, Range positions, const void* packed, const Visit& visit) {
  for (int64_t position = positions.begin; position < positions.end;) {
    // The box is whole along the axes after `axis`, and has one index of those before it.
    size_t axis = x.rank() - 1;
    int64_t inner = 1;
    while (axis > 0 && position % (inner * x.shape[axis]) == 0 &&
           inner * x.shape[axis] <= positions.end - position) {
      inner *= x.shape[axis--];
    }
    Layout box(View{x.data, x.dtype, x.shape.subspan(axis), x.strides.subspan(axis)});
    int64_t index = position / inner;
    box.shape[0] =
        std::min(x.shape[axis] - index % x.shape[axis], (positions.end - position) / inner);
    for (size_t outer = axis + 1; outer-- > 0; index /= x.shape[outer]) {
      box.data += index % x.shape[outer] * x.strides[outer] * x.element_size();
    }
    const int64_t offset = (position - positions.begin) * x.element_size();
    visit(box,
          Layout::row_major(static_cast<const std::byte*>(packed) + offset, x.dtype, box.shape));
    position += box.shape[0] * inner;
  }
}

void copy_bytes(Isa isa, const void* from, void* to, int64_t count) {
  kernels::copy_kernel(isa, 1)({static_cast<std::byte*>(const_cast<void*>(from)), 0, 1},
                               {static_cast<std::byte*>(to), 0, 1}, 1, count);
}

void copy_here(Isa isa, const View& source, const View& result) {
  const CopyPlan plan(isa, source, result);
  plan.run(plan.tiles());
}

}  // namespace

void transfer(Context& context, const View& source, const View& result) {
  if (source.dtype != result.dtype) {
    const MapRecipe cast{{kernels::cast_kernel(context.isa(), source.dtype, result.dtype)},
                         source.dtype,
                         result.dtype,
                         result.dtype,
                         kNanosecondsPerByte};
    return map_elements(context, cast, std::array{&source}, result);
  }
  const int64_t bytes = result.size() * result.element_size();
  if (bytes == 0 || aliases_exactly(source, result)) return;
  const double nanoseconds = static_cast<double>(bytes) * kNanosecondsPerByte;
  if (source.size() == result.size() && source.is_contiguous() && result.is_contiguous()) {
    context.parallel_for(context.split(bytes, nanoseconds), [&](Range part, int /*worker*/) {
      copy_bytes(context.isa(), source.data + part.begin, result.data + part.begin, part.size());
    });
  } else {
    const CopyPlan plan(context.isa(), source, result);
    context.parallel_for(context.split(plan.tiles().size(), nanoseconds),
                         [&](Range tiles, int /*worker*/) { plan.run(tiles); });
  }
}

void pack_elements(Isa isa, const View& x, Range positions, void* packed) {
  if (positions.size() == 0) return;
  if (x.is_contiguous()) {
    copy_bytes(isa, x.data + positions.begin * x.element_size(), packed,
               positions.size() * x.element_size());
  } else {
    for_each_box(x, positions, packed,
                 [&](const View& box, const View& twin) { copy_here(isa, box, twin); });
  }
}

void unpack_elements(Isa isa, const void* packed, Range positions, const View& x) {
  if (positions.size() == 0) return;
  if (x.is_contiguous()) {
    copy_bytes(isa, packed, x.data + positions.begin * x.element_size(),
               positions.size() * x.element_size());
  } else {
    for_each_box(x, positions, packed,
                 [&](const View& box, const View& twin) { copy_here(isa, twin, box); });
  }
}

}  // namespace tensor
