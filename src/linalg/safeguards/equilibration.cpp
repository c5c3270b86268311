// Scaling by largest elements, rows first, fails bands whose columns are of unlike scale: several
// rows then show nothing but the same column. So, as Olschowka and Neumaier proposed, the powers
// are the dual variables of a matching of rows to columns whose elements have the largest product.

#include "linalg/safeguards/equilibration.h"

#include <algorithm>
#include <complex>
#include <functional>
#include <tuple>

#include "linalg/safeguards/singularity.h"
#include "linalg/safeguards/triangular_factors.h"
#include "runtime/owned.h"

namespace tensor::linalg {
namespace {

constexpr int64_t kNone = -1;
constexpr int64_t kUnreached = std::numeric_limits<int64_t>::max();

// The search may stop between any two paths, and does after this many passes' worth of work.
constexpr int64_t kMostPasses = 64;

class Matching {
 public:
  Matching(const Context& context, const Bands& matrix, std::span<int64_t> rows,
           std::span<int64_t> columns)
      : context_(context),
        matrix_(matrix),
        rows_(rows),
        columns_(columns),
        labels_(matrix.order, HeapAllocator<Label>(context.heap())),
        row_of_(matrix.order, kNone, HeapAllocator<int64_t>(context.heap())),
        reached_(HeapAllocator<int64_t>(context.heap())),
        queue_(HeapAllocator<Entry>(context.heap())) {}

  // Returns whether the rows are alike. They then share a power, which keeps the pivots' order.
  bool scale_rows() {
    std::ranges::fill(rows_, kNoExponent);
    for (int64_t j = 0; j < matrix_.order; ++j) {
      walk_column(j, [&](int64_t i, int64_t exponent) { rows_[i] = std::max(rows_[i], exponent); });
    }
    const int64_t highest = std::ranges::max(rows_);
    std::ranges::replace(rows_, kNoExponent, highest == kNoExponent ? 0 : highest);
    const bool are_alike =
        std::ranges::max(rows_) - std::ranges::min(rows_) < std::ilogb(kLikeRows);
    if (are_alike) std::ranges::fill(rows_, std::ranges::max(rows_));
    return are_alike;
  }

  // Starts a new matching, from the rows' powers as they are.
  void scale_columns() {
    visits_ = 0;
    reached_.clear();
    std::ranges::fill(labels_, Label{});
    std::ranges::fill(row_of_, kNone);
    for (int64_t j = 0; j < matrix_.order; ++j) {
      int64_t largest = kNoExponent;
      int64_t diagonal = kNoExponent;
      walk_column(j, [&](int64_t i, int64_t exponent) {
        largest = std::max(largest, exponent - rows_[i]);
        if (i == j) diagonal = exponent - rows_[i];
      });
      columns_[j] = largest == kNoExponent ? 0 : largest;
      if (diagonal == columns_[j]) labels_[j].column = row_of_[j] = j;
    }
  }

  // Returns the sum of the squares of the exponents that are left, or infinity if it gave up.
  double complete() {
    for (int64_t j = 0; j < matrix_.order; ++j) {
      if (row_of_[j] == kNone && (visits_ > kMostPasses * matrix_.order || !augment(j)))
        return std::numeric_limits<double>::infinity();
    }
    double squares = 0;
    for (int64_t j = 0; j < matrix_.order; ++j) {
      walk_column(j, [&](int64_t i, int64_t exponent) {
        const auto left = static_cast<double>(exponent - rows_[i] - columns_[j]);
        squares += left * left;
      });
    }
    return squares;
  }

 private:
  struct Label {
    int64_t column = kNone;  // that the row is matched to
    int64_t distance = kUnreached;
    int64_t reached_from = kNone;
  };
  // Among rows at one distance, a free one comes first and ends the search.
  using Entry = std::tuple<int64_t, bool, int64_t>;

  // Calls visit(row, exponent) for each element of a column that is not 0.
  template <class Visit>
  void walk_column(int64_t j, const Visit& visit) {
    checkpoint_row(context_, visits_++, matrix_.count());
    matrix_.walk_column(j, [&](int64_t i, const std::byte* element) {
      const int64_t exponent =
          is_complex(matrix_.parts[Bands::kMain].batch.dtype)
              ? exponent_of(*reinterpret_cast<const std::complex<double>*>(element))
              : exponent_of(*reinterpret_cast<const double*>(element));
      if (exponent != kNoExponent) visit(i, exponent);
    });
  }

  // Dijkstra's search from a free column, in which an element costs the bits by which it is below
  // 1. Returns the nearest free row, or kNone if the matrix is singular by its pattern.
  int64_t search(int64_t column) {
    queue_.clear();
    for (int64_t distance = 0;;) {
      walk_column(column, [&](int64_t i, int64_t exponent) {
        Label& label = labels_[i];
        const int64_t further = distance + rows_[i] + columns_[column] - exponent;
        if (further >= label.distance) return;
        if (label.distance == kUnreached) reached_.push_back(i);
        label.distance = further;
        label.reached_from = column;
        queue_.emplace_back(further, label.column != kNone, i);
        std::ranges::push_heap(queue_, std::greater<>());
      });
      int64_t row = kNone;
      do {
        if (queue_.empty()) return kNone;
        std::ranges::pop_heap(queue_, std::greater<>());
        std::tie(distance, std::ignore, row) = queue_.back();
        queue_.pop_back();
      } while (distance != labels_[row].distance);
      column = labels_[row].column;
      if (column == kNone) return row;
    }
  }

  bool augment(int64_t free_column) {
    const int64_t free_row = search(free_column);
    if (free_row == kNone) return false;
    const int64_t length = labels_[free_row].distance;
    columns_[free_column] -= length;
    for (const int64_t i : reached_) {
      const int64_t gain = length - std::exchange(labels_[i].distance, kUnreached);
      if (gain <= 0) continue;
      rows_[i] += gain;
      columns_[labels_[i].column] -= gain;
    }
    reached_.clear();
    for (int64_t row = free_row; row != kNone;) {
      labels_[row].column = labels_[row].reached_from;
      row = std::exchange(row_of_[labels_[row].column], row);
    }
    return true;
  }

  const Context& context_;
  const Bands& matrix_;
  std::span<int64_t> rows_;
  std::span<int64_t> columns_;
  HeapVector<Label> labels_;
  HeapVector<int64_t> row_of_;
  HeapVector<int64_t> reached_;
  HeapVector<Entry> queue_;
  int64_t visits_ = 0;  // of columns
};

}  // namespace

void find_scaling(const Context& context, const Bands& matrix, std::span<int64_t> rows,
                  std::span<int64_t> columns) {
  Matching matching(context, matrix, rows, columns);
  const bool are_alike = matching.scale_rows();
  matching.scale_columns();
  if (are_alike) return;
  const double squares = matching.complete();

  // A matching has many duals. If it is the columns that are unlike, those found from scaled rows
  // grade a long band, and spoil its pivots. So the rows are also tried as they were given.
  const HeapVector<int64_t> scaled_rows(rows.begin(), rows.end(),
                                        HeapAllocator<int64_t>(context.heap()));
  std::ranges::fill(rows, 0);
  matching.scale_columns();
  if (matching.complete() < squares) return;
  std::ranges::copy(scaled_rows, rows.begin());
  matching.scale_columns();
}

}  // namespace tensor::linalg
