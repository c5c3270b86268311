// Takes a batch of dense matrices from the caller's memory to their factors.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "linalg/dense/dense_factor.h"
#include "linalg/dense/getrf.h"
#include "linalg/dense/middling_cholesky.h"
#include "linalg/interleaved.h"
#include "linalg/parts.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// From this order on, the steps of one matrix are worth sharing when there are few matrices.
constexpr int64_t kSmallestSharedOrder = 256;
// A triangle is read in bands, so that transposing it reads long runs. What they leave on the
// diagonal is cut again, into triangles that are read an element at a time.
constexpr int64_t kBandRows = 128;
constexpr int64_t kTriangleRows = 8;

// The part of a large matrix's progress for reading it.
constexpr double kLoadingShare = 0.06;

// The elements that are read.
enum class Part : uint8_t { whole, lower, upper };

Range columns_of(Part part, int64_t row, int64_t order) {
  return {part == Part::upper ? row : 0, part == Part::lower ? row + 1 : order};
}

// Shorter complex rows are quicker an element at a time than through a kernel.
constexpr int64_t kShortestKernelRow = 8;

template <class T>
double magnitude(const T& value) {
  if constexpr (kIsComplex<T>) {
    const std::complex<double> wide = value;
    const double square = wide.real() * wide.real() + wide.imag() * wide.imag();
    return std::isnormal(square) ? std::sqrt(square) : std::abs(wide);
  } else {
    return std::abs(value);
  }
}

// Adds each magnitude to its own sum, and returns their total.
template <class T>
double add_magnitudes(const T* values, int64_t count, double* sums) {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (int64_t i = 0; i < count; ++i) {
    const double size = magnitude(values[i]);
    sums[i] += size;
    total += size;
  }
  return total;
}

// The 1-norm of a matrix with contiguous rows, or of the Hermitian one that a triangle describes.
// `sums` has room for two rows.
template <class T>
double one_norm(const Context& context, const Tile& matrix, int64_t order, Part part,
                kernels::MapKernel abs, double* sums) {
  std::fill_n(sums, order, 0);
  for (int64_t i = 0; i < order; ++i) {
    if (i % kCheckedRows == kCheckedRows - 1) context.checkpoint();
    const T* row = reinterpret_cast<const T*>(matrix.at(i, 0));
    const int64_t first = part == Part::upper ? i + 1 : 0;
    const int64_t count = (part == Part::lower ? i : order) - first;
    double across = 0;
    if (kIsComplex<T> && count >= kShortestKernelRow) {
      const std::byte* values = matrix.at(i, first);
      abs(&values, reinterpret_cast<std::byte*>(sums + order), count);
      across = add_magnitudes(reinterpret_cast<ComponentOf<T>*>(sums + order), count, sums + first);
    } else {
      across = add_magnitudes(row + first, count, sums + first);
    }
    if (part != Part::whole) sums[i] += across + std::abs(std::real(row[i]));
  }
  double norm = 0;
  for (int64_t j = 0; j < order; ++j) {
    if (sums[j] > norm || std::isnan(sums[j])) norm = sums[j];
  }
  return norm;
}

class DenseBatch {
 public:
  DenseBatch(Context& context, const DenseWork& work)
      : context_(context),
        work_(work),
        dtype_(work.squares.dtype),
        size_(size_of(dtype_)),
        order_(column_count(work.squares)),
        target_{work.squares.data, work.squares.strides[work.squares.rank() - 2] * size_, size_},
        abs_(kernels::unary_kernels(context.isa(), TSR_ABS, dtype_)[0]) {
    const std::array batches{batch_axes(work.matrices, 2), batch_axes(work.squares, 2)};
    const std::array<const View*, 2> operands{batches.data(), &batches[1]};
    loops_ = LoopNest(batches[1].shape, operands);
    loops_.merge();
    visit_computed(dtype_, [&]<class T>(T) { one_norm_ = one_norm<T>; });
  }

  void run() {
    const auto elements = static_cast<double>(work_.squares.size());
    const double each = 1 + static_cast<double>(order_ * size_) * kNanosecondsPerTermByte / 3;
    const int workers = context_.split(context_.threads(), elements * each).workers;
    if (order_ <= largest_grouped_order(dtype_) &&
        longest_length(loops_) >= kShortestGroupedBatch) {
      run_groups(workers);
    } else if (!is_lu() && MiddlingCholesky::suits(dtype_, order_)) {
      run_singly(MiddlingCholesky(context_, dtype_, order_), workers);
    } else {
      run_singly(BlockedFactorization(context_, dtype_, order_), workers);
    }
  }

 private:
  bool is_lu() const { return work_.pivots != nullptr; }
  int64_t index_at(const Steps& offsets) const { return offsets[1] / (order_ * target_.row_step); }
  int64_t* pivots_at(const Steps& offsets) const {
    return work_.pivots->as<int64_t>() + index_at(offsets) * order_;
  }

  Tile target_at(const Steps& offsets) const {
    return {target_.start + offsets[1], target_.row_step, size_};
  }

  // Reads part of `batch.length` matrices of this order, a row of them all at a time.
  static void load_rows(const Mover& read, const Tile& from, const Tile& to, int64_t order,
                        Part part, const Loop& batch) {
    const bool flat = part == Part::whole && from.row_step == order * from.column_step;
    for (int64_t row = 0; row < (flat ? 1 : order); ++row) {
      const Range run = flat ? Range{0, order * order} : columns_of(part, row, order);
      read({from.at(row, run.begin), batch.steps[0], from.column_step},
           {to.at(row, run.begin), batch.steps[1], to.column_step}, batch.length, run.size());
    }
  }

  void load_upper(const Mover& read, const Tile& from, const Tile& to) const {
    const auto read_box = [&](int64_t top, int64_t left, int64_t right) {
      if (left < right)
        read(from.corner(top, left), to.corner(top, left), left - top, right - left);
    };
    for (int64_t band = 0; band < order_; band += kBandRows) {
      if (band > 0) context_.checkpoint(band, order_);
      const int64_t band_end = std::min(band + kBandRows, order_);
      for (int64_t first = band; first < band_end; first += kTriangleRows) {
        const int64_t end = std::min(first + kTriangleRows, order_);
        read.triangle(from.corner(first, first), to.corner(first, first), end - first, true);
        read_box(first, end, band_end);
      }
      read_box(band, band_end, order_);
    }
  }

  void load(const Mover& read, const Tile& from, const Tile& to) const {
    if (!is_lu()) return load_upper(read, work_.from_lower ? from.transposed() : from, to);
    for_each_part(context_, order_, kBandRows, [&](Range rows) {
      read(from.corner(rows.begin, 0), to.corner(rows.begin, 0), rows.size(), order_);
    });
  }

  void measure(const Steps& offsets, const Loop& batch, Part part, std::byte* scratch) const {
    if (work_.norms == nullptr) return;
    double* norms = work_.norms->as<double>() + index_at(offsets);
    const int64_t stride = index_at(batch.steps);
    Tile matrix = target_at(offsets);
    for (int64_t i = 0; i < batch.length; ++i, matrix.start += batch.steps[1]) {
      norms[i * stride] =
          one_norm_(context_, matrix, order_, part, abs_, reinterpret_cast<double*>(scratch));
    }
  }

  void finish(const BlockedFactorization& elimination, const Crew& crew,
              const Steps& offsets) const {
    measure(offsets, {1, {}}, is_lu() ? Part::whole : Part::upper, crew.scratch);
    if (is_lu()) return elimination.lu(crew, target_at(offsets), pivots_at(offsets));
    elimination.cholesky(crew, target_at(offsets));
  }

  void finish(const MiddlingCholesky& cholesky, const Crew& crew, const Steps& offsets) const {
    if (work_.norms != nullptr) {
      double& norm = work_.norms->as<double>()[index_at(offsets)];
      norm = cholesky.one_norm(target_at(offsets), crew.scratch);
      // What overflows in single precision may not in double.
      if (std::isinf(norm)) measure(offsets, {1, {}}, Part::upper, crew.scratch);
    }
    cholesky.factor(crew, target_at(offsets));
  }

  template <class Method>
  void run_singly(const Method& elimination, int workers) const {
    const Mover read(context_.isa(), work_.matrices.dtype, dtype_, work_.from_lower);
    const int64_t count = loops_.iterations();
    const bool together = order_ >= kSmallestSharedOrder && count < workers;
    if (!together) workers = static_cast<int>(std::min<int64_t>(workers, count));
    // The sums of one_norm take less room than a panel.
    const size_t share = elimination.scratch_bytes();
    const Scratch scratch(context_.heap(), share, workers);
    share_parts(context_, together ? 1 : workers, loops_, 1,
                [&](const Steps& offsets, int64_t /*part*/, int worker) {
                  const Crew crew{context_, together ? workers : 1, scratch.of(worker), share};
                  const Tile source = matrix_at(work_.matrices, offsets[0]);
                  const Tile matrix = target_at(offsets);
                  in_stage(context_, 0, kLoadingShare, [&] { load(read, source, matrix); });
                  const Stage stage(context_, kLoadingShare, 1);
                  finish(elimination, crew, offsets);
                });
  }

  void run_groups(int workers) {
    const auto& kernels = kernels::dense_kernels(context_.isa(), dtype_);
    const Part triangle = work_.from_lower ? Part::lower : Part::upper;
    const Part part = is_lu() ? Part::whole : triangle;
    const Mover read(context_.isa(), work_.matrices.dtype, dtype_);
    const Mover copy(context_.isa(), dtype_, dtype_);
    const Mover write_swaps(context_.isa(), component_of(dtype_), DType::int64);
    const Loop batch = take_longest(loops_);
    const int64_t size = kernels.group_size;
    const Scratch scratch(context_.heap(), (order_ + 1) * order_ * size * size_, workers);
    share_groups(
        context_, workers, loops_, batch, size,
        [&](const Steps& offsets, int64_t count, int worker) {
          load_rows(read, matrix_at(work_.matrices, offsets[0]), target_at(offsets), order_, part,
                    {count, batch.steps});
          measure(offsets, {count, batch.steps}, part, scratch.of(worker));
          const StridedBatch stored{target_at(offsets), batch.steps[1], count};
          const Interleaved lanes{scratch.of(worker), order_, order_, size_, size};
          lanes.gather(copy, stored);
          // The factors of the transpose are the transposed factors, which saves conjugating.
          const Tile runs = work_.from_lower ? lanes.runs().transposed() : lanes.runs();
          (is_lu() ? kernels.getrf_interleaved
                   : kernels.potrf_interleaved)({runs, order_, lanes.end()});
          lanes.scatter(copy, stored);
          if (!is_lu()) return;
          constexpr int64_t kIndexSize = sizeof(int64_t);
          const Tile pivots{reinterpret_cast<std::byte*>(pivots_at(offsets)), 0, kIndexSize};
          Interleaved{lanes.end(), 1, order_, size_of(component_of(dtype_)), size}.scatter(
              write_swaps, {pivots, index_at(batch.steps) * order_ * kIndexSize, count});
        });
  }

  Context& context_;
  const DenseWork& work_;
  DType dtype_;
  int64_t size_;
  int64_t order_;
  Tile target_;
  kernels::MapKernel abs_;
  LoopNest loops_;
  decltype(&one_norm<float>) one_norm_ = nullptr;
};

}  // namespace

void factor_squares(Context& context, const DenseWork& work) { DenseBatch(context, work).run(); }

}  // namespace tensor::linalg
