package tensor

import "libtensor/tensor/internal/native"

// A BandLayout tells where short diagonals sit in packed diagonals, which are [..., K, N] with the
// highest first.
type BandLayout int32

// The layouts. The Align names give the side for superdiagonals, then for subdiagonals.
const (
	BandsByRow    BandLayout = native.TSR_BANDS_BY_ROW    // column i holds row i, as in TensorFlow
	BandsByColumn BandLayout = native.TSR_BANDS_BY_COLUMN // column j holds column j, as in LAPACK and SciPy

	AlignLeftRight  BandLayout = native.TSR_ALIGN_LEFT_RIGHT // the same as BandsByRow
	AlignRightLeft  BandLayout = native.TSR_ALIGN_RIGHT_LEFT // the same as BandsByColumn
	AlignLeftLeft   BandLayout = native.TSR_ALIGN_LEFT_LEFT
	AlignRightRight BandLayout = native.TSR_ALIGN_RIGHT_RIGHT
)

// SolveFlags describe a triangular system. Combine them with |.
type SolveFlags uint32

// The flags of a triangular solve.
const (
	Lower        SolveFlags = native.TSR_LOWER         // A is the lower triangle
	Upper        SolveFlags = native.TSR_UPPER         // A is the upper triangle
	Adjoint      SolveFlags = native.TSR_ADJOINT       // solve with A's conjugate transpose
	UnitDiagonal SolveFlags = native.TSR_UNIT_DIAGONAL // take A's diagonal as ones
)

// SetDiag returns a copy of the matrices in x's last two axes, with diagonals low to high replaced.
// Diagonal k lies k places above the main one. A single diagonal has no K axis.
func (x *Tensor) SetDiag(diagonals *Tensor, low, high int, layout BandLayout) *Tensor {
	return on(x.ref(), diagonals.ref()).tensor(func(context int64) int64 {
		return native.Tsr_set_diag(context, x.address(), diagonals.address(), int64(low), int64(high), int(layout))
	})
}

// DiagPart returns diagonals low to high, padded with zeros. A single diagonal has no K axis.
func (x *Tensor) DiagPart(low, high int, layout BandLayout) *Tensor {
	return on(x.ref()).tensor(func(context int64) int64 {
		return native.Tsr_diag_part(context, x.address(), int64(low), int64(high), int(layout))
	})
}

// TriangularSolve solves A x = rhs, where A is a triangle of matrix and rhs is [..., N, M] or a
// vector. Leading axes broadcast. A zero pivot is [ErrSingular].
func TriangularSolve(matrix, rhs *Tensor, flags SolveFlags) *Tensor {
	return on(matrix.ref(), rhs.ref()).tensor(func(context int64) int64 {
		return native.Tsr_triangular_solve(context, matrix.address(), rhs.address(), int(flags))
	})
}

// TriangularSolveInto writes [TriangularSolve] to result.
func TriangularSolveInto(matrix, rhs *Tensor, flags SolveFlags, result *Tensor) error {
	return on(matrix.ref(), rhs.ref(), result.ref()).perform(func(context int64) int64 {
		return native.Tsr_triangular_solve_into(context, matrix.address(), rhs.address(), int(flags), result.address())
	})
}

// BandedTriangularSolve is [TriangularSolve] for a triangle given as its K diagonals nearest the
// main one.
func BandedTriangularSolve(bands *Tensor, layout BandLayout, rhs *Tensor, flags SolveFlags) *Tensor {
	return on(bands.ref(), rhs.ref()).tensor(func(context int64) int64 {
		return native.Tsr_banded_triangular_solve(context, bands.address(), int(layout), rhs.address(), int(flags))
	})
}

// BandedTriangularSolveInto writes [BandedTriangularSolve] to result.
func BandedTriangularSolveInto(bands *Tensor, layout BandLayout, rhs *Tensor, flags SolveFlags, result *Tensor) error {
	return on(bands.ref(), rhs.ref(), result.ref()).perform(func(context int64) int64 {
		return native.Tsr_banded_triangular_solve_into(context, bands.address(), int(layout), rhs.address(),
			int(flags), result.address())
	})
}
