// Systems of order N, with K diagonals or a half-width, and M right-hand sides.
#include "peers.h"

namespace bench {
namespace {

constexpr tsr_align kLayout = TSR_BANDS_BY_COLUMN;

std::string sides(int64_t order, int64_t columns) {
  return " N=" + std::to_string(order) + " M=" + std::to_string(columns);
}

// Well-conditioned bands that need row swaps all the same, at places that no processor can predict.
// At random, a block's large elements lie on the outermost diagonals instead of the main one.
Array bands_that_swap(int64_t half, int64_t order, int64_t systems) {
  const int64_t width = systems * order;
  Array bands = drawn(TSR_FLOAT64, {2 * half + 1, width});
  std::minstd_rand engine;
  for (int64_t column = 0; column < width;) {
    const bool swaps = column % order + 2 * half <= order && engine() % 2 == 0;
    for (const int64_t row : swaps ? Shape{2 * half, 0} : Shape{half}) {
      for (const int64_t end = column + half; column < std::min(end, width); ++column) {
        elements<double>(bands)[row * width + column] += static_cast<double>(2 * half + 2);
      }
    }
  }
  return bands;
}

// The systems lie one after another along each diagonal.
Array general_bands(int64_t half, int64_t order, bool swaps, int64_t systems = 1) {
  return swaps ? bands_that_swap(half, order, systems)
               : dominant_bands(TSR_FLOAT64, 2 * half + 1, systems * order, half);
}

Race triangular_solve(const Array& bands, int64_t columns) {
  const Shape shape{length(bands, 1), columns};
  const Array rhs = drawn(dtype_of(bands), shape, 1), result = empty(dtype_of(bands), shape);
  return {result,
          {[=](tsr_context* context) {
            check(tsr_banded_triangular_solve_into(context, bands.get(), kLayout, rhs.get(),
                                                   TSR_LOWER, result.get()));
          }},
          {lapack::banded_triangular_solve(bands, rhs, result)}};
}

// The bands lie in memory as LAPACK's do.
Race column_major_solve(tsr_dtype dtype, int64_t count, int64_t order) {
  const Array given = dominant_bands(dtype, count, order, 0), stored = empty(dtype, {order, count});
  const Array bands = transposed(stored);
  check(tsr_copy_into(nullptr, given.get(), bands.get()));
  return triangular_solve(bands, 1);
}

Race lu_solve(int64_t half, int64_t order, int64_t columns, bool swaps) {
  const Array bands = general_bands(half, order, swaps);
  const Array rhs = drawn(TSR_FLOAT64, {order, columns}, 1);
  const Array result = empty(TSR_FLOAT64, {order, columns});
  const std::shared_ptr lu =
      make<tsr_factor>(tsr_banded_lu, nullptr, bands.get(), kLayout, half, 0);
  return {result,
          {[=](tsr_context* context) {
            check(tsr_factor_solve_into(context, lu.get(), rhs.get(), 0, result.get()));
          }},
          {lapack::banded_lu_solve(bands, rhs, result)}};
}

template <class Factor>
Race factoring(const Array& matrix, const Factor& factor, decltype(lapack::banded_lu) peer) {
  const Array rhs = drawn(TSR_FLOAT64, {length(matrix, 1), 1}, 1);
  const Array result = empty(TSR_FLOAT64, shape_of(rhs));
  const auto deliver = [=](tsr_context* context) {
    check(tsr_factor_solve_into(context, factor(context).get(), rhs.get(), 0, result.get()));
  };
  return {result, {factor, deliver}, {peer(matrix, rhs, result)}};
}

Race lu(int64_t half, int64_t order, bool swaps) {
  const Array bands = general_bands(half, order, swaps);
  const auto factor = [=](tsr_context* context) {
    return make<tsr_factor>(tsr_banded_lu, context, bands.get(), kLayout, half, 0);
  };
  return factoring(bands, factor, lapack::banded_lu);
}

Race cholesky(int64_t half, int64_t order) {
  const Array whole = general_bands(half, order, false);
  const Array lower = make(tsr_slice, whole.get(), 0, half, 2 * half + 1, 1);
  const auto factor = [=](tsr_context* context) {
    return make<tsr_factor>(tsr_banded_cholesky, context, lower.get(), kLayout, TSR_LOWER);
  };
  return factoring(lower, factor, lapack::banded_cholesky);
}

Race dense_cholesky(int64_t order) {
  const Array matrix = drawn(TSR_FLOAT64, {order, order});
  for (int64_t i = 0; i < order; ++i) {
    elements<double>(matrix)[i * order + i] += static_cast<double>(order);
  }
  const auto factor = [=](tsr_context* context) {
    return make<tsr_factor>(tsr_cholesky, context, matrix.get(), TSR_LOWER);
  };
  return factoring(matrix, factor, lapack::dense_cholesky);
}

Race dense_lu(int64_t order) {
  const Array matrix = drawn(TSR_FLOAT64, {order, order});
  const auto factor = [=](tsr_context* context) {
    return make<tsr_factor>(tsr_lu, context, matrix.get(), 0U);
  };
  return factoring(matrix, factor, lapack::dense_lu);
}

// The `_into` form does more: it must be able to restore the result if a late system is singular.
Race tridiagonal_solves(int64_t systems, int64_t order, bool swaps, bool into) {
  const Shape shape{3, systems, order};
  const Array flat = general_bands(1, order, swaps, systems);
  const Array bands = make(tsr_reshape, nullptr, flat.get(), 3, shape.data(), 0U);
  const auto diagonal = [&](int64_t row, int64_t start, int64_t stop) -> Array {
    return make(tsr_slice, make(tsr_select, bands.get(), 0, row).get(), 1, start, stop, 1);
  };
  const Array rhs = drawn(TSR_FLOAT64, {systems, order}, 1);
  const Array result = empty(TSR_FLOAT64, {systems, order});
  const Array in = make(tsr_unsqueeze, rhs.get(), 2), out = make(tsr_unsqueeze, result.get(), 2);
  const Array upper = diagonal(0, 1, order);
  const Array main = diagonal(1, 0, order);
  const Array lower = diagonal(2, 0, order - 1);
  const Ours fresh = allocating(out, [=](tsr_context* context) -> Array {
    return make(tsr_solve_tridiagonal, context, lower.get(), main.get(), upper.get(), in.get(), 0U);
  });
  const Ours given{[=](tsr_context* context) {
    check(tsr_solve_tridiagonal_into(context, lower.get(), main.get(), upper.get(), in.get(), 0,
                                     out.get()));
  }};
  return {result, into ? given : fresh, {lapack::tridiagonal_solves(bands, rhs, result)}};
}

void add_triangular_rows(Rows& rows, tsr_dtype dtype) {
  const auto add = [&](const char* work, int64_t count, int64_t order, int64_t columns) {
    rows.push_back(
        {work, tsr_dtype_name(dtype) + (" K=" + std::to_string(count)) + sides(order, columns),
         [=] { return triangular_solve(dominant_bands(dtype, count, order, 0), columns); }});
  };
  for (const int64_t count : {2, 16}) add("banded triangular solve", count, 65536, 1);
  for (const int64_t count : {4, 16}) add("banded triangular solve", count, 512, 512);
  for (const int64_t count : {2, 64}) add("banded triangular solve", count, 2048, 2048);
  add("wide triangular band", 128, 8000, 1);
  rows.push_back({"wide triangular band",
                  tsr_dtype_name(dtype) + (" K=128" + sides(8000, 1)) + " column-major",
                  [=] { return column_major_solve(dtype, 128, 8000); }});

  for (const int64_t count : {2, 4, 8, 16}) {
    for (const int64_t order : {32, 128, 512}) {
      add("banded grid", count, order, 1);
      add("banded grid", count, order, order);
    }
  }
  for (const int64_t count : {2, 4, 8, 16, 32, 64}) add("banded grid", count, 2048, 2048);
}

}  // namespace

void add_solver_rows(Rows& rows) {
  add_triangular_rows(rows, TSR_FLOAT32);
  add_triangular_rows(rows, TSR_FLOAT64);

  const auto width = [](int64_t half) { return "half-width " + std::to_string(half); };
  for (const Shape& each : {Shape{1, 65536, 1}, {2, 1024, 1024}, {16, 4096, 16}}) {
    rows.push_back({"banded LU solve", width(each[0]) + sides(each[1], each[2]),
                    [=] { return lu_solve(each[0], each[1], each[2], false); }});
  }
  for (const Shape& each : {Shape{4, 4096, 1}, {16, 4096, 1}, {16, 4096, 16}, {64, 4096, 1}}) {
    rows.push_back({"banded LU solve", width(each[0]) + sides(each[1], each[2]) + " with swaps",
                    [=] { return lu_solve(each[0], each[1], each[2], true); }});
  }
  for (const int64_t order : {4, 8, 16, 32, 64, 256}) {
    rows.push_back(
        {"dense LU factoring", "N=" + std::to_string(order), [=] { return dense_lu(order); }});
    rows.push_back({"dense Cholesky factoring", "N=" + std::to_string(order),
                    [=] { return dense_cholesky(order); }});
  }
  constexpr int64_t kOrder = 4096;
  for (const bool swaps : {false, true}) {
    const std::string kind = swaps ? " with swaps" : "";
    for (const int64_t half : {2, 16, 64, 128, 256}) {
      const std::string name = width(half).append(" N=" + std::to_string(kOrder)).append(kind);
      rows.push_back({"banded LU factoring", name, [=] { return lu(half, kOrder, swaps); }});
      if (swaps) continue;
      rows.push_back({"banded Cholesky factoring", name, [=] { return cholesky(half, kOrder); }});
    }
    for (const bool into : {false, true}) {
      rows.push_back({"tridiagonal batch", "10000 systems N=64" + kind + (into ? ", _into" : ""),
                      [=] { return tridiagonal_solves(10'000, 64, swaps, into); }});
    }
  }
}

}  // namespace bench
