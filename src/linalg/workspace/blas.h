#pragma once

// What a team does to working matrices. Its size never changes the bits. Nothing here reports
// progress, but all of it can be cancelled.

#include <array>
#include <cstddef>
#include <cstdint>

#include "iter/batch.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/workspace/matrix.h"

namespace tensor::linalg {

// A matrix anywhere, or its conjugate.
struct Operand {
  template <class T>
  Operand(const Matrix<T>& matrix) : Operand(matrix.tile(), matrix.rows, matrix.columns, false) {}
  Operand(const Tile& tile, int64_t height, int64_t width, bool conjugates)
      : elements(tile), rows(height), columns(width), conjugated(conjugates) {}

  Tile elements;
  int64_t rows;
  int64_t columns;
  bool conjugated;
};

inline Operand adjoint(const Operand& a) {
  return {a.elements.transposed(), a.columns, a.rows, !a.conjugated};
}

// The kernels for one dtype, in one call.
struct BlasKernels {
  // Products may be of any size, but are quickest up to these sides.
  BlasKernels(const Context& context, DType type, int64_t longer, int64_t shorter);

  DType dtype;
  const void* columns;
  std::array<Mover, 2> movers;  // the second conjugates
  PackedGemm gemm;
};

class Blas {
 public:
  // `complex` is needed only for complex matrices. A worker's scratch starts with `product_bytes`.
  Blas(const Team& team, const BlasKernels& real, const BlasKernels* complex, size_t product_bytes)
      : team_(team), kernels_{&real, complex}, product_bytes_(product_bytes) {}

  Context& context() const { return team_.context; }
  const Team& team() const { return team_; }

  template <class T>
  const kernels::ColumnKernels<T>& columns() const {
    return *static_cast<const kernels::ColumnKernels<T>*>(of<T>().columns);
  }

  // The first worker's, of the size that was asked of the arena.
  std::byte* spare() const { return team_.scratch + product_bytes_; }

  // Calls body(Range items, the Blas of one worker), on as many as `nanoseconds` are worth.
  template <class Body>
  void for_each(int64_t count, double nanoseconds, const Body& body) const {
    share(count, nanoseconds, &body, [](const void* erased, Range items, const Blas& worker) {
      (*static_cast<const Body*>(erased))(items, worker);
    });
  }

  // The same for a pass over columns of so many bytes, which reports nothing.
  template <class Body>
  void for_each_column(int64_t count, int64_t bytes_each, const Body& body) const {
    const Unreported unreported(context());
    for_each(count, static_cast<double>(count * bytes_each) * kNanosecondsPerPassedByte, body);
  }

  // c = a b, or as `update` says. If `lower`, only c's lower triangle and the blocks that hemv
  // reads.
  template <class T>
  void multiply(const Matrix<T>& c, Update update, const Operand& a, const Operand& b,
                bool lower = false) const {
    gemm(of<T>(), c.tile(), update, a, b, lower, nullptr);
  }

  // The same for a `b` in float64, whatever the real T.
  template <class T>
  void multiply_by_doubles(const Matrix<T>& c, const Operand& a, const Matrix<double>& b) const {
    const Mover narrow(context().isa(), DType::float64, of<T>().dtype);
    gemm(of<T>(), c.tile(), Update::assign, a, b, false, &narrow);
  }

  // Fills `to` and its padding from elements of any dtype, and with zeros below `from`.
  template <class T>
  void load(const Operand& from, DType dtype, const Matrix<T>& to) const {
    load(of<T>(), from, dtype, to.tile(), padded<T>(to.rows));
  }
  template <class T>
  void copy(const Operand& from, const Matrix<T>& to) const {
    load(from, of<T>().dtype, to);
  }

  // Writes exactly the elements of `from`, which are of type T, row-major from `to`.
  template <class T>
  void store(const Operand& from, T* to, int64_t row_length) const {
    constexpr int64_t kSize = sizeof(T);
    move(of<T>().movers[from.conjugated ? 1 : 0], from,
         {reinterpret_cast<std::byte*>(to), row_length * kSize, kSize});
  }

  template <class T>
  void clear(const Matrix<T>& a) const {
    copy({a.tile(), 0, a.columns, false}, a);
  }

  template <class T>
  void set_identity(const Matrix<T>& a) const {
    clear(a);
    for (int64_t j = 0; j < std::min(a.rows, a.columns); ++j) a(j, j) = 1;
  }

 private:
  static constexpr double kNanosecondsPerPassedByte = 0.04;

  template <class T>
  const BlasKernels& of() const {
    return *kernels_[kIsComplex<T> ? 1 : 0];
  }

  void share(int64_t count, double nanoseconds, const void* body,
             void (*call)(const void* body, Range items, const Blas& worker)) const;
  void gemm(const BlasKernels& kernels, const Tile& c, Update update, const Operand& a,
            const Operand& b, bool lower, const Mover* read_b) const;
  void load(const BlasKernels& kernels, const Operand& from, DType dtype, const Tile& to,
            int64_t padded_rows) const;
  void move(const Mover& mover, const Operand& from, const Tile& to) const;

  Team team_;
  std::array<const BlasKernels*, 2> kernels_;
  size_t product_bytes_;
};

}  // namespace tensor::linalg
