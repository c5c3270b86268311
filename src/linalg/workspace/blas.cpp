#include "linalg/workspace/blas.h"

#include <algorithm>
#include <cstring>

#include "linalg/dense/blocked.h"

namespace tensor::linalg {
namespace {

// Shallower blocks would spend their time on the result.
constexpr int64_t kLeastPlannedSide = 48;

// Copies go by squares of this side, or by as many elements of a thinner matrix.
constexpr int64_t kCopiedSide = 128;

}  // namespace

BlasKernels::BlasKernels(const Context& context, DType type, int64_t longer, int64_t shorter)
    : dtype(type),
      columns(kernels::column_kernels(context.isa(), type)),
      movers{Mover(context.isa(), type, type), Mover(context.isa(), type, type, true)},
      gemm(context, type, [&] {
        const int64_t side = std::max(shorter, std::min(longer, kLeastPlannedSide));
        return GemmShape{side, padded<float>(longer), side};
      }()) {}

void Blas::share(int64_t count, double nanoseconds, const void* body,
                 void (*call)(const void* body, Range items, const Blas& worker)) const {
  // One item may use the whole team.
  if (count == 1 || (team_.workers == 1 && !context().is_watched())) {
    call(body, {0, count}, *this);
    return context().checkpoint();
  }
  Team some = team_.worth(nanoseconds);
  some.workers = static_cast<int>(std::clamp<int64_t>(count, 1, some.workers));
  some.for_each(count, [&](Range items, std::byte* scratch) {
    call(body, items,
         {{context(), 1, scratch, team_.share}, *kernels_[0], kernels_[1], product_bytes_});
  });
}

// Our gemm is row-major, so it is given the transposes.
void Blas::gemm(const BlasKernels& kernels, const Tile& c, Update update, const Operand& a,
                const Operand& b, bool lower, const Mover* read_b) const {
  const int64_t size = size_of(kernels.dtype);
  if (a.rows == 0 || b.columns == 0) return;
  if (a.columns == 0) {
    for (int64_t j = 0; j < b.columns && update == Update::assign; ++j)
      std::memset(c.at(0, j), 0, a.rows * size);
    return;
  }
  const GemmProblem problem{
      {b.elements.transposed(), read_b != nullptr ? *read_b : kernels.movers[b.conjugated ? 1 : 0]},
      {a.elements.transposed(), kernels.movers[a.conjugated ? 1 : 0]},
      c.transposed(),
      {b.columns, a.rows, a.columns},
      update,
      lower ? kernels::kHemvBlock : GemmProblem::kWhole};
  const Unreported unreported(context());
  if (team_.workers == 1) return kernels.gemm.run(problem, team_.scratch);

  // The parts of a triangle differ in cost, so each worker takes several.
  constexpr int64_t kTrianglePartsEach = 4;
  const bool cuts_rows = a.rows >= b.columns;
  share_update(team_, problem.shape, size, cuts_rows ? a.rows : b.columns,
               lower ? kTrianglePartsEach : 1, [&](Range part, std::byte* scratch) {
                 kernels.gemm.run(cuts_rows ? problem.part({0, b.columns}, part)
                                            : problem.part(part, {0, a.rows}),
                                  scratch);
               });
}

void Blas::load(const BlasKernels& kernels, const Operand& from, DType dtype, const Tile& to,
                int64_t padded_rows) const {
  const int64_t blank = (padded_rows - from.rows) * to.row_step;
  if (blank > 0) {
    for_each_column(from.columns, blank, [&](Range some, const Blas&) {
      for (int64_t j = some.begin; j < some.end; ++j) std::memset(to.at(from.rows, j), 0, blank);
    });
  }
  move(dtype == kernels.dtype ? kernels.movers[from.conjugated ? 1 : 0]
                              : Mover(context().isa(), dtype, kernels.dtype, from.conjugated),
       {from.elements.transposed(), from.columns, from.rows, false}, to.transposed());
}

void Blas::move(const Mover& mover, const Operand& from, const Tile& to) const {
  if (from.rows == 0 || from.columns == 0) return;
  constexpr int64_t kElements = kCopiedSide * kCopiedSide;
  if (from.rows * from.columns <= kElements)
    return mover(from.elements, to, from.rows, from.columns);
  const int64_t height = std::min(from.rows, std::max(kCopiedSide, kElements / from.columns));
  const int64_t width = std::min(from.columns, std::max(kCopiedSide, kElements / from.rows));
  const int64_t across = ceil_divide(from.columns, width);
  for_each_column(ceil_divide(from.rows, height) * across, 4 * kElements * to.column_step,
                  [&](Range parts, const Blas&) {
                    for (int64_t part = parts.begin; part < parts.end; ++part) {
                      const Range rows = part_of(from.rows, height, part / across);
                      const Range columns = part_of(from.columns, width, part % across);
                      mover(from.elements.corner(rows.begin, columns.begin),
                            to.corner(rows.begin, columns.begin), rows.size(), columns.size());
                    }
                  });
}

}  // namespace tensor::linalg
