/* The workloads of linear algebra, sparse tensors and Fourier transforms. */
#include "families.h"

void products(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* row = VIEW(select, in->matrix, 0, 0);
  tsr_tensor* thin = VIEW(slice, in->singles, 0, 0, SMALL, 1);
  tsr_tensor* turned = VIEW(permute, in->singles, ALL_AXES);
  BOTH(matmul, in->singles, in->singles, 0);
  BOTH(matmul, thin, turned, 0);
  BOTH(matmul, in->matrix, row, TSR_ADJOINT);
  BOTH(matmul, thin, in->indices, 0);
}

void triangular_systems(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* lower = MAKE(diag_part, in->matrix, -2, 0, TSR_BANDS_BY_ROW);
  tsr_tensor* row = VIEW(select, in->singles, 0, 0);
  MAKE(set_diag, in->singles, lower, -2, 0, TSR_BANDS_BY_ROW);
  BOTH(banded_triangular_solve, lower, TSR_BANDS_BY_ROW, in->matrix, TSR_LOWER);
  BOTH(banded_triangular_solve, lower, TSR_BANDS_BY_ROW, row, TSR_ADJOINT);
  BOTH(triangular_solve, in->matrix, in->singles, TSR_UPPER);
}

void banded_systems(Run* run) {
  const Operands* in = run->in;
  BOTH(banded_matmul, in->bands, TSR_BANDS_BY_ROW, 2, in->matrix, 0);
  BOTH(solve_banded, in->bands, TSR_BANDS_BY_ROW, 2, in->matrix, 0);
  BOTH(factor_solve, in->banded_lu, in->singles, TSR_ADJOINT);
  MAKE(factor_rcond, in->banded_lu);

  tsr_tensor* side = VIEW(slice, in->matrix, 1, 1, in->side, 1);
  tsr_tensor* columns = VIEW(unsqueeze, in->matrix, 2);
  BOTH(solve_tridiagonal, side, in->singles, side, columns, 0);

  tsr_factor* cholesky = NULL;
  CALL(banded_cholesky, VIEW(slice, in->bands, 0, 2, 5, 1), TSR_BANDS_BY_ROW, 0, &cholesky);
  MAKE(factor_slogdet, cholesky, NULL);
  run->tsr->factor_release(cholesky);
}

void dense_systems(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* columns = VIEW(slice, in->singles, 1, 0, 3, 1);
  BOTH(solve, in->matrix, columns, 0);
  tsr_tensor* inverse = MAKE(inv, in->matrix);
  WRITE(inverse, inv_into, in->matrix, 0);
  BOTH(factor_solve, in->lu, columns, 0);
  MAKE(factor_det, in->lu);
  MAKE(factor_rcond, in->lu);
  MAKE(inv, MAKE(reshape, in->matrix, SHAPE(-1, 2, 2), 0));

  tsr_factor* cholesky = NULL;
  CALL(cholesky, in->matrix, 0, &cholesky);
  MAKE(copy, VIEW(factor_upper, run->context, cholesky));
  run->tsr->factor_release(cholesky);
}

/* Each takes far longer than a solve, so they get a corner of the matrix. */
void decompositions(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* tall = VIEW(slice, in->matrix, 1, 0, in->side / 8, 1);
  tsr_tensor* square = VIEW(slice, tall, 0, 0, in->side / 8, 1);
  MAKE(qr, tall, 0, NULL);
  MAKE(svd, square, 0, NULL, NULL);
  MAKE(pinv, MAKE(reshape, tall, SHAPE(-1, 2, 2), 0), -1);
  MAKE(lstsq, VIEW(broadcast_to, VIEW(slice, tall, 1, 0, 1, 1), SHAPE(in->side, 2)), tall, -1, 0,
       NULL);
  MAKE(eigh, square, 0, NULL);
  MAKE(eigh_banded, in->bands, TSR_BANDS_BY_ROW, 0, 1, 0, NULL);
  MAKE(eig, square, 0, NULL);
}

void sparse_tensors(Run* run) {
  const Operands* in = run->in;
  tsr_tensor* columns = VIEW(slice, in->matrix, 1, 0, SMALL, 1);
  BOTH(sparse_matmul, in->sparse, columns, 0);
  BOTH(sparse_matmul, in->sparse, columns, TSR_ADJOINT);
  MAKE(sparse_plus_dense, in->sparse, in->singles);
  MAKE(sparse_sum, in->sparse, AXIS(0), 0);
  MAKE(sparse_to_csr, in->sparse, NULL, NULL);

  tsr_sparse* result = NULL;
  CALL(sparse_dense_binary, TSR_DIVIDE, in->sparse, in->matrix, &result);
  hash_and_release_sparse(run, result);
  CALL(sparse_from_dense, in->bands, &result);
  hash_and_release_sparse(run, result);
  CALL(sparse_permute, in->sparse, ALL_AXES, &result);
  MAKE(sparse_to_dense, result);
  hash_and_release_sparse(run, result);
  CALL(sparse_coalesce, in->sparse, &result);
  hash_and_release_sparse(run, result);
}

void transforms(Run* run) {
  const Operands* in = run->in;
  BOTH(fft, TSR_RFFT, in->matrix, -1, 0, 0);
  BOTH(fft, TSR_FFT, in->vector, -1, 0, TSR_FFT_SCALE_ORTHO);
  BOTH(fft, TSR_IFFT, in->bands, 1009, 1, 0); /* a prime */
  BOTH(fft, TSR_IRFFT, in->singles, -1, 1, 0);
}
