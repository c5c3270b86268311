#include "linalg/banded/gbtrf.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "kernels/linalg/gbtf2.h"
#include "linalg/banded/gbmv.h"
#include "linalg/parts.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// From this many subdiagonals on, or half as many if complex, solves gain more from contiguous
// columns than factoring in them loses.
constexpr int64_t kNarrowestBlockedLu = 20;
constexpr int64_t kNarrowestBlockedCholesky = 32;
// Past this many diagonals, vectors down the columns beat vectors across systems.
constexpr int64_t kMostInterleavedDiagonals = 25;
// From this many updates a step, panels beat single elements.
constexpr int64_t kFewestPanelUpdates = 24;

Route choose_route(const Context& context, const Bands& bands, Extents batch, Method method,
                   DType dtype) {
  const bool is_lu = method == Method::lu;
  const int64_t narrowest =
      (is_lu ? kNarrowestBlockedLu : kNarrowestBlockedCholesky) / (is_complex(dtype) ? 2 : 1);
  if (bands.below > 0 && prefers(context, Route::gbtrf_blocked, bands.below >= narrowest)) {
    return take(context, Route::gbtrf_blocked);
  }
  const int64_t systems = batch.empty() ? 1 : std::ranges::max(batch);
  const int64_t lanes = kernels::gbtf2_kernels(context.isa(), dtype).interleaved_lanes;
  if (systems > 1 && prefers(context, Route::gbtf2_interleaved,
                             2 * systems >= lanes && bands.count() <= kMostInterleavedDiagonals)) {
    return take(context, Route::gbtf2_interleaved);
  }
  const int64_t columns = is_lu ? bands.above + 1 : bands.below / 2 + 2;
  if (bands.below >= kernels::kGbtf2PanelWidth &&
      prefers(context, Route::gbtf2_panel,
              columns >= ceil_divide(kFewestPanelUpdates, bands.below))) {
    return take(context, Route::gbtf2_panel);
  }
  return take(context, Route::gbtf2);
}

// The part of the matrices that a method reads.
Bands read_by(Method method, Bands matrices) {
  if (method == Method::cholesky) matrices.above = 0;
  return matrices;
}

Ref<SquareFactor> factor_safely(Context& context, const View& input, const Bands& matrices,
                                Method method, BandForm form, uint32_t flags) {
  const View batch = batch_axes(input, 2);
  Ref<SquareFactor> factor = factor_bands(context, matrices, batch.shape, stored_part(batch).shape,
                                          factored_as(input.dtype), method, form);
  factor->safeguard(context, matrices, flags);
  return factor;
}

}  // namespace

double GbtrfProblem::nanoseconds() const {
  const double updates = static_cast<double>(bands.below) * static_cast<double>(bands.count());
  return static_cast<double>(factors.size() * bands.order) * (10 + 0.1 * updates);
}

void GbtrfProblem::clear_fill_in(const Context& context, const BatchItem& item,
                                 int64_t columns) const {
  const int64_t size = factors.element_size();
  const bool by_columns = layout.by_columns;
  const int64_t count = by_columns ? columns : layout.top - bands.above;
  const int64_t length = by_columns ? layout.top - bands.above : columns;
  const Tile fill = diagonals(item).corner(-layout.top, 0);
  Tile runs = by_columns ? fill.transposed() : fill;
  for (int64_t lane = 0; lane < item.count(); ++lane, runs.start += item.step(factors)) {
    for (int64_t run = 0; run < count; ++run) {
      for (int64_t first = 0; first < length; first += kCheckedElements) {
        std::memset(runs.at(run, first), 0, std::min(kCheckedElements, length - first) * size);
        context.checkpoint();
      }
    }
  }
}

BandedFactor::BandedFactor(Context& context, const Bands& matrices, Extents batch, Extents held,
                           DType dtype, Method method, BandForm form)
    : SquareFactor(context.heap(), batch, held, matrices.order, dtype),
      method_(method),
      form_(form),
      matrices_(Layout::row_major(nullptr, dtype, held)) {
  const Bands bands = read_by(method, matrices);
  below_ = bands.below;
  above_ = bands.above;
  route_ = choose_route(context, bands, held, method, dtype);
  layout_ = route_ == Route::gbtrf_blocked
                ? gbtrf_blocked_layout(context.isa(), bands, method, dtype)
                : gbtf2_layout(bands, method, dtype, route_);
  for (int64_t& stride : matrices_.strides) {
    stride = checked_multiply(stride, layout_.matrix_bytes) / size_of(dtype);
  }
}

// Before the matrices come a norm and a largest pivot offset for each.
size_t BandedFactor::bytes() const {
  const int64_t each = checked_add(layout_.matrix_bytes, sizeof(double) + sizeof(int64_t));
  return checked_add(checked_multiply(held_count(), each), kCacheLine);
}

void BandedFactor::compute(Context& context, const Bands& matrices, std::byte* memory) {
  const int64_t count = held_count();
  norms_ = reinterpret_cast<double*>(memory);
  std::fill_n(norms_, count, 0);
  if (count == 0 || order() == 0) return;
  auto* offsets = reinterpret_cast<int64_t*>(norms_ + count);
  matrices_.data =
      align_to_cache_line(reinterpret_cast<std::byte*>(offsets + count)) + layout_.origin;

  const Bands bands = read_by(method_, matrices);
  const GbtrfProblem problem{bands, method_, layout_, matrices_, offsets, norms_};
  Batch batch(held());
  if (route_ == Route::gbtf2_interleaved) {
    batch.interleave(kernels::gbtf2_kernels(context.isa(), dtype()).interleaved_lanes);
  }
  if (route_ == Route::gbtrf_blocked) {
    has_norms_ = true;
    gbtrf_blocked(context, problem, batch);
  } else {
    if (const Unreported unreported(context); has_norms_)
      langb(context, matrices, held(), dtype(), norms_);
    gbtf2(context, problem, batch, route_);
  }

  // Solves take the whole batch to be as wide as its widest U.
  max_pivot_offset_ = *std::max_element(offsets, offsets + batch.items());
  if (max_pivot_offset_ == 0) return;
  for (BatchItem item(batch, 0); item.number() < batch.items(); item.advance()) {
    if (offsets[item.number()] == 0) problem.clear_fill_in(context, item, order());
  }
}

void BandedFactor::compute_to_keep(Context& context, const Bands& matrices) {
  memory_ = Tensor::empty(context.heap(), DType::uint8, Dims{static_cast<int64_t>(bytes())});
  has_norms_ = true;
  compute(context, matrices, memory_->data);

  // What overflows in single precision may not in double.
  const DType wider = promote(dtype(), DType::float64);
  const std::span norms(norms_, held_count());
  const auto overflowed = [](double norm) { return std::isinf(norm); };
  if (wider == dtype() || std::ranges::none_of(norms, overflowed)) return;
  const Ref<Tensor> again = Tensor::zeros(context.heap(), DType::float64, held());
  langb(context, matrices, held(), wider, again->as<double>());
  for (size_t i = 0; i < norms.size(); ++i) {
    if (overflowed(norms[i])) norms[i] = again->as<double>()[i];
  }
}

Bands BandedFactor::stored_bands() const {
  const Bands::Part all{{matrices_.data, layout_.offset_bytes, layout_.column_bytes}, matrices_};
  const int64_t above = std::max<int64_t>(std::min(above_ + max_pivot_offset_, order() - 1), 0);
  return {order(), below_, above, {all, all, all}};
}

TriangularFactors BandedFactor::factors() const {
  const int64_t step = layout_.offset_bytes;
  const Tile elements{matrices_.data, step, layout_.column_bytes - step};
  const Pivoting pivoting{max_pivot_offset_ > 0 ? Pivoting::When::first : Pivoting::When::never,
                          -layout_.top * step};
  const bool is_lu = method_ == Method::lu;
  const Triangles lower{
      {elements, order(), below_, is_lu, pivoting, layout_.by_columns}, false, false, matrices_};
  const int64_t above = std::min(above_ + max_pivot_offset_, order() - 1);
  const Triangles upper{
      {elements, order(), above, false, {}, layout_.by_columns}, true, false, matrices_};
  return {lower, is_lu ? upper : lower.adjoint(), layout_.matrix_bytes};
}

void BandedFactor::substitute(Context& context, const View& rhs, const View& solution,
                              bool adjoint) const {
  const TriangularFactors own = adjoint ? factors().adjoint() : factors();
  TrsmPair(context, own.first, own.second, rhs, solution).run();
}

Ref<Tensor> BandedFactor::lower(Context& context) const {
  Bands part = stored_bands();
  part.above = 0;
  Bool one{1};
  if (method_ == Method::lu) {
    part.parts[Bands::kMain] = {{reinterpret_cast<std::byte*>(&one), 0, 0},
                                {nullptr, DType::boolean, {}, {}}};
  }
  return pack_bands(context, part, held(), dtype(), form_.align, form_.below, 0);
}

Ref<Tensor> BandedFactor::upper(Context& context) const {
  Bands part = method_ == Method::lu ? stored_bands() : stored_bands().adjoint();
  part.below = 0;
  return pack_bands(context, part, held(), dtype(), form_.align, 0, form_.below + form_.above);
}

Ref<SquareFactor> factor_bands(Context& context, const Bands& matrices, Extents batch, Extents held,
                               DType dtype, Method method, BandForm form) {
  Ref<BandedFactor> factor = Factor::create<BandedFactor>(context.heap(), context, matrices, batch,
                                                          held, dtype, method, form);
  factor->compute_to_keep(context, matrices);
  return factor;
}

Ref<SquareFactor> banded_lu(Context& context, const View& bands, tsr_align align, int64_t below,
                            uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  const Bands matrices = Bands::packed(bands, align, below);
  const BandForm form{align, below, row_count(bands) - 1 - below};
  return factor_safely(context, bands, matrices, Method::lu, form, flags);
}

Ref<SquareFactor> banded_cholesky(Context& context, const View& bands, tsr_align align,
                                  uint32_t flags) {
  require_known_flags(flags, TSR_UPPER | kSingularFlags);
  require_rank(bands, 2, "bands", "[..., K, N]");
  const bool upper = (flags & TSR_UPPER) != 0;
  const int64_t bandwidth = std::max<int64_t>(row_count(bands) - 1, 0);
  const Bands matrices = Bands::packed(bands, align, upper ? 0 : bandwidth).hermitian(upper);
  return factor_safely(context, bands, matrices, Method::cholesky, {align, bandwidth, 0}, flags);
}

}  // namespace tensor::linalg
