#include "linalg/workspace/driver.h"

#include <algorithm>
#include <array>
#include <optional>

#include "linalg/interleaved.h"
#include "linalg/route.h"

namespace tensor::linalg {
namespace {

// What the steps of a decomposition take besides their arithmetic, for each row or column.
constexpr double kNanosecondsPerStep = 150;
// One matrix that takes this long is worth a team.
constexpr double kLeastSharedNanoseconds = 1e6;

// The kernels leave room against overflow for columns of this length.
constexpr int64_t kLongestInLanes = 32;
constexpr int64_t kMostLanes = 64;

double nanoseconds_each(const Job& job) {
  const auto longer = static_cast<double>(std::max(job.rows, job.columns));
  const auto shorter = static_cast<double>(std::min(job.rows, job.columns));
  const auto size = static_cast<double>(size_of(job.dtype));
  return job.cost * shorter *
         (kNanosecondsPerStep + longer * (shorter + 16) * size * kNanosecondsPerTermByte);
}

}  // namespace

void FirstFailure::note(int64_t position, Outcome outcome) {
  if (outcome == Outcome::done) return;
  const int64_t failure = position * kOutcomes + static_cast<int64_t>(outcome);
  for (int64_t known = first_; failure < known && !first_.compare_exchange_weak(known, failure);) {
  }
}

void FirstFailure::raise(Extents batch) const {
  if (first_ == kNone) return;
  const std::string matrix = matrix_name(batch, first_ / kOutcomes);
  switch (static_cast<Outcome>(first_ % kOutcomes)) {
    case Outcome::not_finite:
      fail(TSR_INVALID_ARGUMENT, matrix, " holds NaN or infinity");
    case Outcome::rhs_not_finite:
      fail(TSR_INVALID_ARGUMENT, "the right-hand side for ", matrix, " holds NaN or infinity");
    case Outcome::b_not_finite:
      fail(TSR_INVALID_ARGUMENT, "the b for ", matrix, " holds NaN or infinity");
    case Outcome::b_not_definite:
      fail(TSR_NOT_POSITIVE_DEFINITE, "the b for ", matrix,
           " is not positive definite to working precision");
    case Outcome::overflowed:
      fail(TSR_OUT_OF_RANGE, "the result for ", matrix, " overflows");
    default:
      fail(TSR_NOT_CONVERGED, "the iteration for ", matrix, " did not converge");
  }
}

void run_job(Context& context, const Job& job, const Arena& needs, const void* problem,
             Stretch stretch) {
  const int64_t longer = std::max<int64_t>({job.rows, job.columns, 1});
  const int64_t shorter = std::min(job.rows, job.columns);
  const BlasKernels real(context, component_of(job.dtype), longer, shorter);
  std::optional<BlasKernels> complex;
  if (is_complex(job.dtype)) complex.emplace(context, job.dtype, longer, shorter);
  const size_t product_bytes = round_up(
      std::max(real.gemm.scratch_bytes(), complex ? complex->gemm.scratch_bytes() : 0), kCacheLine);

  const Batch batch(job.batch);
  const double each = nanoseconds_each(job);
  const BatchCost cost{each * static_cast<double>(batch.items()),
                       static_cast<size_t>(checked_add(needs.spare(), product_bytes)),
                       each >= kLeastSharedNanoseconds ? context.threads() : 1,
                       static_cast<size_t>(needs.used())};
  FirstFailure failure;
  BatchDriver(context, batch, cost)
      .run_stretches({0, batch.items()}, [&](BatchItem& item, int64_t end, const Team& team) {
        const Blas blas(team, real, complex ? &*complex : nullptr, product_bytes);
        stretch(problem, Arena(team.common), blas, item, end, failure);
      });
  failure.raise(job.batch);
}

bool takes_lanes(const Context& context, const View& matrices) {
  constexpr int64_t kLargestAlone = 4;
  constexpr int64_t kLargestReal = 16;
  constexpr int64_t kLargestComplex = 12;
  constexpr int64_t kShortestBatch = 4;
  const int64_t longer = std::max(row_count(matrices), column_count(matrices));
  const int64_t shorter = std::min(row_count(matrices), column_count(matrices));
  const int64_t largest = batch_axes(matrices, 2).size() < kShortestBatch ? kLargestAlone
                          : is_complex(matrices.dtype)                    ? kLargestComplex
                                                                          : kLargestReal;
  const bool interleaves = shorter > 0 && longer <= kLongestInLanes &&
                           prefers(context, Route::decompose_interleaved, shorter <= largest);
  take(context, interleaves ? Route::decompose_interleaved : Route::decompose_blocked);
  return interleaves;
}

void run_in_lanes(
    Context& context, const View& matrices, const LaneResults& results,
    kernels::SmallDecompositionKernels::Kernel kernels::SmallDecompositionKernels::*kernel,
    const kernels::SmallGroup& options) {
  const DType dtype = factored_as(matrices.dtype);
  const auto& kernels = kernels::small_decomposition_kernels(context.isa(), dtype);
  const View batch_view = batch_axes(matrices, 2);
  Batch batch(batch_view.shape, batch_view);
  batch.interleave(kernels.lanes);

  // Each result is moved as one row.
  struct Output {
    std::byte* start = nullptr;
    int64_t length = 0;
    int64_t size = 0;
    Mover copy{};
  };
  std::array<Output, 3> outputs;
  const int64_t rows = row_count(matrices);
  const int64_t columns = column_count(matrices);
  const int64_t longer = std::max(rows, columns);
  const int64_t shorter = std::min(rows, columns);
  const int64_t run_bytes = kernels.lanes * size_of(dtype);
  const int64_t work_bytes =
      round_up((2 * longer * longer + shorter * shorter + 2 * shorter) * run_bytes, kCacheLine);
  int64_t bytes = work_bytes + rows * columns * run_bytes;
  const std::array tensors{results.left, results.values, results.right};
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Tensor* result = tensors[i];
    if (result == nullptr) continue;
    outputs[i] = {result->data, result->size() / batch_view.size(), result->element_size(),
                  Mover(context.isa(), result->dtype, result->dtype)};
    bytes += outputs[i].length * run_bytes;
  }

  const Mover read(context.isa(), matrices.dtype, dtype);
  constexpr double kNanosecondsPerTerm = 2;
  const double terms = static_cast<double>(matrices.size()) * static_cast<double>(shorter);
  FirstFailure failure;
  BatchDriver(context, batch, {terms * kNanosecondsPerTerm, static_cast<size_t>(bytes)})
      .run([&](const BatchItem& item, const Team& team) {
        const int64_t position = item.position();
        const int64_t step = item.position_step();
        if (failure.precedes(position)) return;
        const Interleaved given{team.scratch + work_bytes, rows, columns, size_of(dtype),
                                kernels.lanes};
        given.gather(read, matrices_of(item, matrices));

        std::array<kernels::SmallStatus, kMostLanes> statuses{};
        kernels::SmallGroup group = options;
        group.rows = rows;
        group.columns = columns;
        group.used = item.count();
        group.matrix = given.start;
        group.work = team.scratch;
        group.statuses = statuses.data();
        const std::array places{&group.left, &group.values, &group.right};
        std::byte* next = given.end();
        for (size_t i = 0; i < outputs.size(); ++i) {
          *places[i] = outputs[i].length > 0 ? next : nullptr;
          next += outputs[i].length * run_bytes;
        }
        (kernels.*kernel)(group);

        for (size_t i = 0; i < outputs.size(); ++i) {
          const auto& [start, length, size, copy] = outputs[i];
          if (length == 0) continue;
          Interleaved{*places[i], 1, length, size, kernels.lanes}.scatter(
              copy,
              {{start + position * length * size, 0, size}, step * length * size, group.used});
        }
        for (int64_t lane = 0; lane < group.used; ++lane) {
          constexpr std::array kOutcomes{Outcome::done, Outcome::not_finite, Outcome::not_converged,
                                         Outcome::overflowed};
          failure.note(position + lane * step, kOutcomes[static_cast<size_t>(statuses[lane])]);
        }
      });
  failure.raise(batch_view.shape);
}

Ref<Tensor> new_result(Context& context, bool wanted, DType dtype, Extents batch,
                       std::initializer_list<int64_t> inner) {
  if (!wanted) return {};
  require_rank_fits(static_cast<int64_t>(batch.size() + inner.size()));
  Dims shape(batch);
  shape.append({inner.begin(), inner.size()});
  return Tensor::empty(context.heap(), dtype, shape);
}

double resolve_tolerance(double tolerance, DType dtype, const View& matrices) {
  if (std::isnan(tolerance)) fail(TSR_INVALID_ARGUMENT, "tolerance is NaN");
  if (tolerance >= 0) return std::min(tolerance, 1.0);
  return default_tolerance(factored_as(dtype),
                           std::min(row_count(matrices), column_count(matrices)));
}

}  // namespace tensor::linalg
