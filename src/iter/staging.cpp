#include "iter/staging.h"

#include <utility>

namespace tensor {
namespace {

// Whether an operand steps through every run by `step` bytes.
bool is_even(const TileLoops& loops, size_t operand, int64_t step) {
  const auto continues = [&](const Loop& loop) {
    return loop.steps[operand] == std::exchange(step, step * loop.length) || loop.length == 1;
  };
  if (!continues(loops.columns)) return false;
  if (!loops.flat) return true;
  for (const Loop& plane : loops.planes.loops()) {
    if (!continues(plane)) return false;
  }
  return continues(loops.rows);
}

// Calls copy(strided, packed) on each plane of a tile and of its row-major image in `buffer`.
template <class Copy>
void for_each_plane(const TileLoops& loops, size_t operand, std::byte* corner, std::byte* buffer,
                    int64_t columns, int64_t element_size, const Copy& copy) {
  const int64_t planes = loops.planes.iterations();
  const int64_t plane_step = columns * element_size;
  Cursor cursor(loops.planes, 0);
  for (int64_t plane = 0; plane < planes; ++plane, cursor.advance()) {
    copy(kernels::Tile{corner + cursor.offset(operand), loops.rows.steps[operand],
                       loops.columns.steps[operand]},
         kernels::Tile{buffer + plane * plane_step, planes * plane_step, element_size});
  }
}

void cast_runs(kernels::MapKernel cast, Starts from, Starts to, Runs runs) {
  for (int64_t run = 0; run < runs.count; ++run) {
    const std::byte* source = from[run];
    cast(&source, to[run], runs.length);
  }
}

kernels::MapKernel cast_if_needed(Isa isa, DType from, DType to) {
  return from == to ? nullptr : kernels::cast_kernel(isa, from, to);
}

}  // namespace

Inlet::Inlet(Isa isa, const TileLoops& loops, size_t operand, DType stored, DType wanted,
             bool may_be_single)
    : loops_(&loops),
      operand_(operand),
      stored_size_(size_of(stored)),
      wanted_size_(size_of(wanted)),
      single_(may_be_single && is_even(loops, operand, 0)),
      gather_(single_ || is_even(loops, operand, stored_size_)
                  ? nullptr
                  : kernels::copy_kernel(isa, stored_size_)),
      cast_(cast_if_needed(isa, stored, wanted)) {}

Starts Inlet::fetch(std::byte* corner, TileSize size, Buffers buffers) const {
  Starts starts{corner, loops_->rows.steps[operand_]};
  if (gather_ != nullptr) {
    for_each_plane(*loops_, operand_, corner, buffers.first, size.columns, stored_size_,
                   [&](const kernels::Tile& strided, const kernels::Tile& packed) {
                     gather_(strided, packed, size.rows, size.columns);
                   });
    starts = {buffers.first, size.columns * stored_size_};
  }
  if (cast_ != nullptr) {
    Runs runs = runs_of(*loops_, size);
    if (single_) runs.length = 1;
    const Starts converted{buffers.second, runs.length * wanted_size_};
    cast_runs(cast_, std::exchange(starts, converted), converted, runs);
  }
  return starts;
}

Outlet::Outlet(Isa isa, const TileLoops& loops, size_t operand, DType computed, DType rounded,
               DType stored)
    : loops_(&loops),
      operand_(operand),
      computed_size_(size_of(computed)),
      rounded_size_(size_of(rounded)),
      stored_size_(size_of(stored)),
      round_(cast_if_needed(isa, computed, rounded)),
      cast_(cast_if_needed(isa, rounded, stored)),
      scatter_(is_even(loops, operand, stored_size_) ? nullptr
                                                     : kernels::copy_kernel(isa, stored_size_)) {}

void Outlet::deliver(std::byte* corner, TileSize size, Buffers buffers) const {
  Starts answers{buffers.first, size.columns * computed_size_};
  const auto convert = [&](kernels::MapKernel cast, int64_t element_size, bool is_last) {
    const Starts converted = is_last ? Starts{corner, loops_->rows.steps[operand_]}
                                     : Starts{buffers.second, size.columns * element_size};
    cast_runs(cast, std::exchange(answers, converted), converted, runs_of(*loops_, size));
    std::swap(buffers.first, buffers.second);
  };
  if (round_ != nullptr) convert(round_, rounded_size_, cast_ == nullptr && scatter_ == nullptr);
  if (cast_ != nullptr) convert(cast_, stored_size_, scatter_ == nullptr);
  if (scatter_ != nullptr) {
    for_each_plane(*loops_, operand_, corner, answers.first, size.columns, stored_size_,
                   [&](const kernels::Tile& strided, const kernels::Tile& packed) {
                     scatter_(packed, strided, size.rows, size.columns);
                   });
  }
}

}  // namespace tensor
