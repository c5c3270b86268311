// OpenBLAS, and the LAPACK inside it. Fortran takes the lengths of strings after all else.
#include <cstring>

#include "peers.h"

namespace {
using Int = const int*;
using Flag = const char*;

template <class T>
using Gemm = void(Flag, Flag, Int m, Int n, Int k, const T* alpha, const T* a, Int, const T* b, Int,
                  const T* beta, T* c, Int, size_t, size_t);
template <class T>
using Tbtrs = void(Flag, Flag, Flag, Int order, Int below, Int columns, const T* bands, Int, T* x,
                   Int, int* status, size_t, size_t, size_t);
}  // namespace

extern "C" {
char* openblas_get_config();
void openblas_set_num_threads(int);
Gemm<float> sgemm_;
Gemm<double> dgemm_;
Tbtrs<float> stbtrs_;
Tbtrs<double> dtbtrs_;
void dgbtrf_(Int rows, Int order, Int below, Int above, double* bands, Int, int* pivots,
             int* status);
void dgbtrs_(Flag, Int order, Int below, Int above, Int columns, const double* factors, Int,
             const int* pivots, double* x, Int, int* status, size_t);
void dpbtrf_(Flag, Int order, Int below, double* bands, Int, int* status, size_t);
void dpbtrs_(Flag, Int order, Int below, Int columns, const double* factors, Int, double* x, Int,
             int* status, size_t);
void dgemv_(Flag, Int rows, Int columns, const double* alpha, const double* a, Int, const double* x,
            Int, const double* beta, double* y, Int, size_t);
void dsyrk_(Flag, Flag, Int order, Int depth, const double* alpha, const double* a, Int,
            const double* beta, double* c, Int, size_t, size_t);
void dgetrf_(Int rows, Int order, double* matrix, Int, int* pivots, int* status);
void dgetrs_(Flag, Int order, Int columns, const double* factors, Int, const int* pivots, double* x,
             Int, int* status, size_t);
void dpotrf_(Flag, Int order, double* matrix, Int, int* status, size_t);
void dpotrs_(Flag, Int order, Int columns, const double* factors, Int, double* x, Int, int* status,
             size_t);
void dgtsv_(Int order, Int columns, double* lower, double* diagonal, double* upper, double* x, Int,
            int* status);
}

namespace bench::lapack {
namespace {

constexpr const char* kName = "LAPACK";

int extent(const Array& x, int axis) { return static_cast<int>(length(x, axis)); }

// An operand that LAPACK overwrites. A failed routine needs no test of its status: it leaves an
// answer that differs from libtensor's.
class Overwritten {
 public:
  explicit Overwritten(const Array& x)
      : original_(make(tsr_copy, nullptr, x.get())),
        working_(make(tsr_copy, nullptr, x.get())),
        from_(elements<void>(original_)),
        to_(elements<void>(working_)),
        bytes_(bytes_of(x)) {}

  void restore() const { std::memcpy(to_, from_, bytes_); }
  void copy_to(const Array& x) const { check(tsr_copy_into(nullptr, working_.get(), x.get())); }

  template <class T = double>
  T* get() const {
    return static_cast<T*>(to_);
  }

 private:
  Array original_;
  Array working_;
  const void* from_;
  void* to_;
  size_t bytes_;
};

// `solve` turns the column-major right-hand side `x` into the solution.
Peer solving(const Overwritten& x, const Array& result, const Call& solve) {
  const auto deliver = [=] {
    x.restore();
    solve();
    x.copy_to(transposed(result));
  };
  return {kName, solve, deliver, [x] { x.restore(); }};
}

Peer factoring(const Overwritten& bands, const Call& factor, const Peer& solver) {
  const auto deliver = [=] {
    bands.restore();
    factor();
    solver.deliver();
  };
  return {kName, factor, deliver, [bands] { bands.restore(); }};
}

// Row swaps widen U, so gbtrf wants rows to spare above the bands.
Array with_room_for_swaps(const Array& bands) {
  const Shape widths{length(bands, 0) / 2, 0, 0, 0};
  return make(tsr_pad, nullptr, bands.get(), 4, widths.data(), TSR_PAD_EDGE, nullptr);
}

struct BandedLu {
  BandedLu(const Array& bands, const Array& rhs)
      : half(extent(bands, 0) / 2),
        pitch(3 * half + 1),
        order(extent(bands, 1)),
        columns(extent(rhs, 1)),
        factors(transposed(with_room_for_swaps(bands))),
        x(transposed(rhs)),
        pivots(empty(TSR_INT32, {order})) {}

  void factor() const {
    int status = 0;
    dgbtrf_(&order, &order, &half, &half, factors.get(), &pitch, elements<int>(pivots), &status);
  }

  void solve() const {
    int status = 0;
    dgbtrs_("N", &order, &half, &half, &columns, factors.get(), &pitch, elements<int>(pivots),
            x.get(), &order, &status, 1);
  }

  int half;
  int pitch;
  int order;
  int columns;
  Overwritten factors;
  Overwritten x;
  Array pivots;
};

}  // namespace

std::string version() {
  const std::string configuration = openblas_get_config();
  const size_t start = configuration.find(' ') + 1;
  return configuration.substr(start, configuration.find(' ', start) - start);
}

void start(int threads) { openblas_set_num_threads(threads); }

Peer matmul(const Array& a, const Array& b, const Array& result) {
  const int rows = extent(a, 0), depth = extent(a, 1), columns = extent(b, 1);
  const auto with = [&]<class T>(Gemm<T>* gemm) -> Peer {
    return {"OpenBLAS", [=] {
              const T one = 1, zero = 0;
              gemm("N", "N", &columns, &rows, &depth, &one, elements<T>(b), &columns,
                   elements<T>(a), &depth, &zero, elements<T>(result), &columns, 1, 1);
            }};
  };
  return dtype_of(a) == TSR_FLOAT32 ? with(sgemm_) : with(dgemm_);
}

Peer banded_triangular_solve(const Array& bands, const Array& rhs, const Array& result) {
  const int count = extent(bands, 0), order = extent(bands, 1), columns = extent(rhs, 1);
  const Overwritten matrix(transposed(bands)), x(transposed(rhs));
  const auto with = [&]<class T>(Tbtrs<T>* tbtrs) {
    return solving(x, result, [=, below = count - 1] {
      int status = 0;
      tbtrs("L", "N", "N", &order, &below, &columns, matrix.get<T>(), &count, x.get<T>(), &order,
            &status, 1, 1, 1);
    });
  };
  return dtype_of(bands) == TSR_FLOAT32 ? with(stbtrs_) : with(dtbtrs_);
}

Peer banded_lu_solve(const Array& bands, const Array& rhs, const Array& result) {
  const BandedLu lu(bands, rhs);
  lu.factor();
  return solving(lu.x, result, [lu] { lu.solve(); });
}

Peer banded_lu(const Array& bands, const Array& rhs, const Array& result) {
  const BandedLu lu(bands, rhs);
  const auto factor = [lu] { lu.factor(); };
  return factoring(lu.factors, factor, solving(lu.x, result, [lu] { lu.solve(); }));
}

Peer banded_cholesky(const Array& bands, const Array& rhs, const Array& result) {
  const int count = extent(bands, 0), order = extent(bands, 1), columns = extent(rhs, 1);
  const int below = count - 1;
  const Overwritten factors(transposed(bands)), x(transposed(rhs));
  const auto factor = [=] {
    int status = 0;
    dpbtrf_("L", &order, &below, factors.get(), &count, &status, 1);
  };
  const auto solve = [=] {
    int status = 0;
    dpbtrs_("L", &order, &below, &columns, factors.get(), &count, x.get(), &order, &status, 1);
  };
  return factoring(factors, factor, solving(x, result, solve));
}

Peer dense_cholesky(const Array& matrix, const Array& rhs, const Array& result) {
  const int order = extent(matrix, 0), columns = extent(rhs, 1);
  const Overwritten factors(transposed(matrix)), x(transposed(rhs));
  const auto factor = [=] {
    int status = 0;
    dpotrf_("L", &order, factors.get(), &order, &status, 1);
  };
  const auto solve = [=] {
    int status = 0;
    dpotrs_("L", &order, &columns, factors.get(), &order, x.get(), &order, &status, 1);
  };
  return factoring(factors, factor, solving(x, result, solve));
}

Peer dense_lu(const Array& matrix, const Array& rhs, const Array& result) {
  const int order = extent(matrix, 0), columns = extent(rhs, 1);
  const Overwritten factors(transposed(matrix)), x(transposed(rhs));
  const Array kept = empty(TSR_INT32, {order});
  int* pivots = elements<int>(kept);
  const auto factor = [=] {
    int status = 0;
    dgetrf_(&order, &order, factors.get(), &order, pivots, &status);
  };
  const auto solve = [=] {
    int status = 0;
    dgetrs_("N", &order, &columns, factors.get(), &order, elements<int>(kept), x.get(), &order,
            &status, 1);
  };
  return factoring(factors, factor, solving(x, result, solve));
}

Peer matrix_by_vector(const Array& a, const Array& x, const Array& result) {
  return {"OpenBLAS", [order = extent(a, 0), matrix = elements<double>(a), in = elements<double>(x),
                       out = elements<double>(result), a, x] {
            const double one = 1, zero = 0;
            const int step = 1;
            dgemv_("T", &order, &order, &one, matrix, &order, in, &step, &zero, out, &step, 1);
          }};
}

Peer gram_matrix(const Array& x, const Array& result) {
  const int depth = extent(x, 0), order = extent(x, 1);
  double* out = elements<double>(result);
  const auto triangle = [=] {
    const double one = 1, zero = 0;
    dsyrk_("L", "N", &order, &depth, &one, elements<double>(x), &order, &zero, out, &order, 1, 1);
  };
  const auto deliver = [=] {
    triangle();
    for (int64_t i = 0; i < order; ++i) {
      for (int64_t j = 0; j < i; ++j) out[i * order + j] = out[j * order + i];
    }
  };
  return {"OpenBLAS", triangle, deliver};
}

Peer tridiagonal_solves(const Array& bands, const Array& rhs, const Array& result) {
  const Overwritten diagonals(bands), x(rhs);
  const auto restore = [=] {
    diagonals.restore();
    x.restore();
  };
  const auto solve = [=, order = extent(rhs, 1), size = size_of(rhs)] {
    const int columns = 1;
    int status = 0;
    for (int64_t first = 0; first < size; first += order) {
      double* upper = diagonals.get() + first;
      dgtsv_(&order, &columns, upper + 2 * size, upper + size, upper + 1, x.get() + first, &order,
             &status);
    }
  };
  const auto deliver = [=] {
    restore();
    solve();
    x.copy_to(result);
  };
  return {kName, solve, deliver, restore};
}

}  // namespace bench::lapack
