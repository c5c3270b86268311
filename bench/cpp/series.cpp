// All in float32. The points of a series are views of the same few arrays.
#include "series.h"

#include <array>

namespace bench {
namespace {

constexpr int64_t kLargest = 100'000'000;
constexpr int64_t kFloatBytes = sizeof(float);

using Points = std::vector<Point>;
using Run = std::function<void(tsr_context*)>;

// Two inputs and a result, each at the start of a page.
class Operands {
 public:
  explicit Operands(int64_t size) {
    for (size_t i = 0; i < blocks_.size(); ++i) {
      blocks_[i] = drawn(TSR_FLOAT32, {size + 2 * kPageBytes / kFloatBytes}, i, 0.25);
    }
  }

  // `shift` is in bytes, and less than a page.
  Array view(int block, const Shape& shape, int64_t shift = 0) const {
    const auto address = reinterpret_cast<uintptr_t>(elements<void>(blocks_[block]));
    const int64_t first = (static_cast<int64_t>(-address % kPageBytes) + shift) / kFloatBytes;
    int64_t size = 1;
    for (const int64_t each : shape) size *= each;
    const Tensor run = make(tsr_slice, blocks_[block].get(), 0, first, first + size, 1);
    return make(tsr_reshape, nullptr, run.get(), static_cast<int32_t>(shape.size()), shape.data(),
                0U);
  }

 private:
  static constexpr int64_t kPageBytes = 4096;
  std::array<Array, 3> blocks_;
};

Point point(const Array& counted, int64_t bytes_read, int64_t bytes_written, Run call) {
  return {{}, size_of(counted), bytes_read, bytes_written, std::move(call)};
}

// Every job takes two inputs and a result, and uses those that it needs.
using Job = Point (*)(const Array& a, const Array& b, const Array& out);

Point copy(const Array& a, const Array&, const Array& out) {
  return point(out, bytes_of(a), bytes_of(out),
               [=](tsr_context* context) { check(tsr_copy_into(context, a.get(), out.get())); });
}

Point add(const Array& a, const Array& b, const Array& out) {
  return point(out, bytes_of(a) + bytes_of(b), bytes_of(out), [=](tsr_context* context) {
    check(tsr_binary_into(context, TSR_ADD, a.get(), b.get(), out.get()));
  });
}

Point exponential(const Array& a, const Array&, const Array& out) {
  return point(out, bytes_of(a), bytes_of(out), [=](tsr_context* context) {
    check(tsr_unary_into(context, TSR_EXP, a.get(), out.get()));
  });
}

Point fused(const Array& a, const Array& b, const Array& out) {
  const std::array names{"x", "y"};
  const std::shared_ptr program =
      make<tsr_program>(tsr_program_compile, nullptr, "x * y + (x - y)", 2, names.data());
  return point(out, bytes_of(a) + bytes_of(b), bytes_of(out), [=](tsr_context* context) {
    const std::array<const tsr_tensor*, 2> inputs{a.get(), b.get()};
    check(tsr_program_run_into(context, program.get(), 2, inputs.data(), out.get()));
  });
}

Point normal(const Array&, const Array&, const Array& out) {
  const std::shared_ptr rng = make<tsr_rng>(tsr_rng_create, nullptr, 1, 0);
  return point(out, 0, bytes_of(out), [=](tsr_context* context) {
    check(tsr_fill_normal(context, rng.get(), 0, 1, out.get()));
  });
}

template <int32_t kAxis>
Point sum(const Array& a, const Array&, const Array&) {
  const int32_t axis = kAxis;
  const Array out = make(tsr_reduce, nullptr, TSR_SUM, a.get(), 1, &axis, 0U);
  return point(a, bytes_of(a), bytes_of(out), [=](tsr_context* context) {
    check(tsr_reduce_into(context, TSR_SUM, a.get(), 1, &axis, 0, out.get()));
  });
}

Point add_allocating(const Array& a, const Array& b, const Array& out) {
  return point(out, bytes_of(a) + bytes_of(b), bytes_of(out),
               [=](tsr_context* context) { make(tsr_binary, context, TSR_ADD, a.get(), b.get()); });
}

// Adds the first row of `b` to every row, or its first elements to every column.
template <int32_t kRepeatedAxis>
Point add_repeated(const Array& a, const Array& b, const Array& out) {
  const Tensor line = make(tsr_slice, b.get(), kRepeatedAxis, 0, 1, 1);
  return add(a, make(tsr_copy, nullptr, line.get()), out);
}

Point add_transposed(const Array& a, const Array& b, const Array& out) {
  return add(a, transposed(b), out);
}

Point copy_transposed(const Array& a, const Array& b, const Array& out) {
  return copy(transposed(a), b, out);
}

Point banded_solve(const Array& a, const Array&, const Array& out) {
  const Array bands = dominant_bands(TSR_FLOAT32, 8, length(a, 0), 0);
  return point(out, bytes_of(a), bytes_of(out), [=](tsr_context* context) {
    check(tsr_banded_triangular_solve_into(context, bands.get(), TSR_BANDS_BY_ROW, a.get(),
                                           TSR_LOWER, out.get()));
  });
}

// Factors and solves a system of five diagonals, whose time should grow as its order does.
Point general_banded_solve(const Array& a, const Array&, const Array& out) {
  constexpr int64_t kHalf = 2;
  const Array bands = dominant_bands(TSR_FLOAT32, 2 * kHalf + 1, size_of(a), kHalf);
  return point(out, bytes_of(bands) + bytes_of(a), bytes_of(out), [=](tsr_context* context) {
    check(tsr_solve_banded_into(context, bands.get(), TSR_BANDS_BY_COLUMN, kHalf, a.get(), 0,
                                out.get()));
  });
}

// Its elements are multiply-adds.
Point matmul(const Array& a, const Array& b, const Array& out) {
  return {{}, size_of(out) * length(a, 1), 0, 0, [=](tsr_context* context) {
            check(tsr_matmul_into(context, a.get(), b.get(), 0, out.get()));
          }};
}

// Each power of two, the odd number below it, and an odd number half way to the next.
std::vector<int64_t> lengths(int64_t first, int64_t last) {
  // Past this, the length of a loop's tail no longer shows.
  constexpr int64_t kLongestWithTail = 1 << 20;
  std::vector<int64_t> all;
  for (int64_t power = 1; power < last; power *= 2) {
    for (const int64_t each :
         {power <= kLongestWithTail ? power - 1 : 0, power, power * 3 / 2 | 1}) {
      if (each >= first && each < last && (all.empty() || each > all.back())) all.push_back(each);
    }
  }
  all.push_back(last);
  return all;
}

Points over_shapes(Job job, const std::vector<Shape>& shapes, int64_t largest) {
  const Operands operands(largest);
  Points points;
  for (const Shape& shape : shapes) {
    points.push_back(
        job(operands.view(0, shape), operands.view(1, shape), operands.view(2, shape)));
    points.back().name = text(shape);
  }
  return points;
}

Points over_sizes(Job job) {
  std::vector<Shape> shapes;
  for (const int64_t size : lengths(1, kLargest)) shapes.push_back({size});
  return over_shapes(job, shapes, kLargest);
}

Points over_orders(Job job) {
  std::vector<Shape> shapes;
  for (int64_t order = 10; order <= kLargest / 10; order *= 10) shapes.push_back({order, 1});
  return over_shapes(job, shapes, shapes.back()[0]);
}

Points over_row_lengths(Job job) {
  constexpr int64_t kElements = 1 << 18;
  std::vector<Shape> shapes;
  for (const int64_t row : lengths(2, kElements / 4)) shapes.push_back({kElements / row, row});
  return over_shapes(job, shapes, kElements);
}

// Rows a power of two apart share cache sets, so each such side stands between two that do not.
Points over_strides(Job job, int64_t longest) {
  constexpr int64_t kBelow = 8, kAbove = 9;
  std::vector<Shape> shapes;
  for (int64_t power = 64; power <= longest; power *= 2) {
    for (const int64_t side : {power - kBelow, power, power + kAbove})
      shapes.push_back({side, side});
  }
  return over_shapes(job, shapes, shapes.back()[0] * shapes.back()[1]);
}

// Names are the bytes by which the inputs and the result lie past the start of a page.
Points over_offsets(Job job, int64_t size) {
  const Operands operands(size);
  Points points;
  for (const Shape& shifts : {Shape{0, 1024, 2048},
                              {0, 0, 0},
                              {4, 4, 4},
                              {16, 16, 16},
                              {4, 0, 0},
                              {4, 40, 0},
                              {0, 0, 4},
                              {0, 0, 16},
                              {0, 0, 64},
                              {0, 0, 2052}}) {
    points.push_back(job(operands.view(0, {size}, shifts[0]), operands.view(1, {size}, shifts[1]),
                         operands.view(2, {size}, shifts[2])));
    points.back().name = text(shifts);
  }
  return points;
}

}  // namespace

std::vector<Series> all_series() {
  using Jobs = std::initializer_list<std::pair<std::string, Job>>;
  std::vector<Series> all;
  for (const auto& job : Jobs{{"copy", copy},
                              {"add", add},
                              {"sum", sum<0>},
                              {"exp", exponential},
                              {"fused", fused},
                              {"normals", normal}}) {
    all.push_back({"sizes: " + job.first, [=] { return over_sizes(job.second); }});
    for (const int64_t size : {2048, 1 << 20}) {
      all.push_back({"offsets: " + job.first + " of " + std::to_string(size),
                     [=] { return over_offsets(job.second, size); }, true});
    }
  }
  all.push_back({"sizes: add with a new result", [] { return over_sizes(add_allocating); }});
  all.push_back({"sizes: banded solve", [] { return over_orders(general_banded_solve); }});
  for (const auto& job : Jobs{{"add a row", add_repeated<0>},
                              {"add a column", add_repeated<1>},
                              {"sum along 0", sum<0>},
                              {"sum along 1", sum<1>}}) {
    all.push_back({"row lengths: " + job.first, [=] { return over_row_lengths(job.second); }});
  }
  for (const auto& job : Jobs{{"copy transposed", copy_transposed},
                              {"add transposed", add_transposed},
                              {"sum along 0", sum<0>},
                              {"banded triangular solve", banded_solve}}) {
    all.push_back({"strides: " + job.first, [=] { return over_strides(job.second, 4096); }});
  }
  all.push_back({"strides: matmul", [] { return over_strides(matmul, 1024); }});
  return all;
}

}  // namespace bench
