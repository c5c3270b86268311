<abi-corpus version='2.1' soname='libtensor.so.0'>
  <elf-function-symbols>
    <elf-symbol name='tsr_arange' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_arange_integers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_argsort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_cholesky' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_from_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_lu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_matmul_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_to_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_triangular_solve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_banded_triangular_solve_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_binary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_binary_backend' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_binary_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_binary_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_binary_scalar_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_bincount' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_broadcast_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_bytes_held' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_cast' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_cast_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_cholesky' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_clip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_clip_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_concat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_cond' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_context_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_context_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_context_threads' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_context_trim' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_context_watch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_copy_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_cumulative_prod' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_cumulative_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_data' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_det' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_diag_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_diff' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_dtype_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_dtype_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_dtype_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eig' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigh_banded' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigh_generalized' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigh_range' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigh_tridiagonal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigvals' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigvalsh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigvalsh_banded' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigvalsh_generalized' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eigvalsh_tridiagonal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_empty' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_error_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_error_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_error_status' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_expm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_eye' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_apply_q' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_det' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_dtype' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_inv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_lower' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_pivots' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_q' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_rank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_rcond' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_slogdet' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_solve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_solve_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_factor_upper' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fft_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_bernoulli' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_beta' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_binomial' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_categorical' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_exponential' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_gamma' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_integers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_multivariate_normal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_normal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_permutation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_poisson' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_truncated_normal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_fill_uniform' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_flip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_from_buffer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_from_dlpack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_from_dlpack_versioned' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_full' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_get_api' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_get_element' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_imag' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_instruction_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_inv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_inv_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_inv_with' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_is_contiguous' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_is_writable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_isin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_linspace' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_load_mtx' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_load_mtx_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_load_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_load_npz_entry' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_lstsq' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_lu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_mask_assign' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_mask_select' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_matmul_backend' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_matmul_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_matrix_norm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_matrix_power' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_matrix_rank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_nonzero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_npz_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_npz_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_npz_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_npz_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_npz_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_number' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_ones' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_pad' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_permute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_pinv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_compile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_result_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_run_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_run_all_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_program_run_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_promote_types' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_put_along_axis' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_qr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_qr_factor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_qr_pivoted' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_rank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_read_elements' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_real' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_reduce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_reduce_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_release_many' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_repeat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_reshape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_retain' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_rng_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_rng_position' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_rng_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_rng_seek' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_roll' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_save_mtx' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_save_mtx_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_save_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_save_npz' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_scatter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_scatter_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_searchsorted' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_select' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_set_diag' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_set_element' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_slice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sliding_window_view' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_slogdet' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_solve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_solve_banded' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_solve_banded_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_solve_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_solve_tridiagonal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_solve_tridiagonal_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_coalesce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_dense_binary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_dtype' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_from_coo' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_from_csr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_from_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_indices' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_matmul_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_permute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_plus_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_rank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_to_csr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_to_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_values' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_sparse_with_values' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_squeeze' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_stack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_std' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_strides' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_string_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_string_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_svd' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_svdvals' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_take' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_take_along_axis' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_tile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_to_buffer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_to_dlpack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_to_dlpack_versioned' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_to_string' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_top_k' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_triangular_solve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_triangular_solve_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_tril' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_triu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_unary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_unary_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_unique' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_unsqueeze' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_var' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_vector_norm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_view_as_complex' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_view_as_real' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_where' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_where_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_write_elements' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tsr_zeros' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='api.cpp' language='LANG_C_plus_plus_14'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='2048' id='20db67e0'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='tsr_api' size-in-bits='14912' is-struct='yes' visibility='default' id='3653a301'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='version' type-id='e5f872ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='instruction_set' type-id='e5f872ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='error_status' type-id='20f20612' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='error_message' type-id='1a72b8aa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='error_release' type-id='657e883a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='context_create' type-id='e86f57fe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='context_release' type-id='8a32c30d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='context_threads' type-id='c6e598c5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='context_trim' type-id='8a32c30d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='dtype_size' type-id='0ced1757' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='dtype_name' type-id='36b5e028' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='empty' type-id='7e2b5fb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='zeros' type-id='7e2b5fb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='wrap' type-id='9bf04965' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='from_buffer' type-id='ed5d3697' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='to_buffer' type-id='7da33503' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='read_elements' type-id='100d708c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='write_elements' type-id='f732169b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='retain' type-id='95066215' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='release' type-id='95066215' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='release_many' type-id='6a4a8614' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='dtype_of' type-id='469c22ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='rank' type-id='469c22ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='shape' type-id='506f98d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='strides' type-id='506f98d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='size' type-id='469c22ee' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='data' type-id='0666a02e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='is_writable' type-id='469c22ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='is_contiguous' type-id='469c22ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='describe' type-id='8dd06a10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='view_as_real' type-id='c167e0b1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='view_as_complex' type-id='c167e0b1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='real' type-id='c167e0b1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='imag' type-id='c167e0b1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='slice' type-id='a5e4c60d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='select' type-id='84f488b3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='reshape' type-id='dc1fe6ba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='permute' type-id='ae7040d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='broadcast_to' type-id='cdf97d0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='squeeze' type-id='ae7040d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='unsqueeze' type-id='ec5b116e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='copy' type-id='76d1a00a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='copy_into' type-id='b87f0a72' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='cast' type-id='6d5fea1f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='cast_into' type-id='b87f0a72' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='unary' type-id='d8958d61' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='unary_into' type-id='1f3429ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='binary' type-id='8489a713' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='binary_into' type-id='3154f109' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='binary_scalar' type-id='35198fe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3200'>
        <var-decl name='binary_scalar_into' type-id='9f15ee98' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='binary_backend' type-id='43d750a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='reduce' type-id='6d36b99e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='reduce_into' type-id='1cb1092e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='rng_create' type-id='e18c6baa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='rng_seek' type-id='94a1a139' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='rng_position' type-id='07f0d10e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='rng_release' type-id='94a23b1f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='fill_normal' type-id='70be9137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='fill_truncated_normal' type-id='62dd1c5f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='fill_uniform' type-id='70be9137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3904'>
        <var-decl name='fill_integers' type-id='73419c9f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3968'>
        <var-decl name='set_diag' type-id='1db181ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4032'>
        <var-decl name='diag_part' type-id='d30494c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4096'>
        <var-decl name='triangular_solve' type-id='8674c93c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4160'>
        <var-decl name='triangular_solve_into' type-id='9fbc4054' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='banded_triangular_solve' type-id='c5050497' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4288'>
        <var-decl name='banded_triangular_solve_into' type-id='114d3ae5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4352'>
        <var-decl name='sparse_from_coo' type-id='101dd411' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='sparse_release' type-id='655848e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='sparse_dtype' type-id='15dd2f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4544'>
        <var-decl name='sparse_rank' type-id='15dd2f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4608'>
        <var-decl name='sparse_shape' type-id='06a81932' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4672'>
        <var-decl name='sparse_count' type-id='15dd2f7f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4736'>
        <var-decl name='sparse_indices' type-id='54c46f2e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4800'>
        <var-decl name='sparse_values' type-id='54c46f2e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4864'>
        <var-decl name='sparse_to_dense' type-id='56d81415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4928'>
        <var-decl name='sparse_dense_binary' type-id='806e63f3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4992'>
        <var-decl name='sparse_plus_dense' type-id='617e012f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5056'>
        <var-decl name='to_string' type-id='7724dad8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5120'>
        <var-decl name='string_text' type-id='86de9c29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5184'>
        <var-decl name='string_release' type-id='452a7399' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5248'>
        <var-decl name='load_npy' type-id='9790842b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5312'>
        <var-decl name='save_npy' type-id='65e29192' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5376'>
        <var-decl name='promote_types' type-id='ba83cbff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5440'>
        <var-decl name='ones' type-id='7e2b5fb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5504'>
        <var-decl name='number' type-id='eb78fa69' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5568'>
        <var-decl name='full' type-id='45bcbadd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5632'>
        <var-decl name='arange' type-id='3f787502' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5696'>
        <var-decl name='arange_integers' type-id='3bbc0efa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5760'>
        <var-decl name='linspace' type-id='ed6781ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5824'>
        <var-decl name='eye' type-id='3bbc0efa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5888'>
        <var-decl name='get_element' type-id='fbb8a5d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5952'>
        <var-decl name='set_element' type-id='babb0668' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6016'>
        <var-decl name='flip' type-id='ae7040d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6080'>
        <var-decl name='sliding_window_view' type-id='84f488b3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6144'>
        <var-decl name='where' type-id='5477862a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6208'>
        <var-decl name='where_into' type-id='d891df92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6272'>
        <var-decl name='clip' type-id='5477862a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6336'>
        <var-decl name='clip_into' type-id='d891df92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6400'>
        <var-decl name='var' type-id='73b31db6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6464'>
        <var-decl name='std' type-id='73b31db6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6528'>
        <var-decl name='vector_norm' type-id='73b31db6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6592'>
        <var-decl name='matrix_norm' type-id='940bc385' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6656'>
        <var-decl name='cumulative_sum' type-id='940bc385' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6720'>
        <var-decl name='cumulative_prod' type-id='940bc385' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6784'>
        <var-decl name='diff' type-id='ab1c128c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6848'>
        <var-decl name='bincount' type-id='aadec553' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6912'>
        <var-decl name='concat' type-id='59a8b3a1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6976'>
        <var-decl name='stack' type-id='59a8b3a1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7040'>
        <var-decl name='roll' type-id='ab1c128c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7104'>
        <var-decl name='tile' type-id='592def58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7168'>
        <var-decl name='repeat' type-id='aadec554' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7232'>
        <var-decl name='pad' type-id='e2dfad8f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7296'>
        <var-decl name='tril' type-id='6d5fea20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7360'>
        <var-decl name='triu' type-id='6d5fea20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7424'>
        <var-decl name='take' type-id='aadec554' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7488'>
        <var-decl name='scatter' type-id='b1e741c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7552'>
        <var-decl name='scatter_add' type-id='b1e741c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7616'>
        <var-decl name='take_along_axis' type-id='aadec554' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7680'>
        <var-decl name='put_along_axis' type-id='b1e741c9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7744'>
        <var-decl name='mask_select' type-id='75bf600e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7808'>
        <var-decl name='mask_assign' type-id='efe32a3e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7872'>
        <var-decl name='nonzero' type-id='76d1a00a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='7936'>
        <var-decl name='sort' type-id='940bc385' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8000'>
        <var-decl name='argsort' type-id='940bc385' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8064'>
        <var-decl name='top_k' type-id='1763e2d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8128'>
        <var-decl name='searchsorted' type-id='8674c93c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8192'>
        <var-decl name='unique' type-id='d694b3fd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8256'>
        <var-decl name='fill_exponential' type-id='4dfdc428' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8320'>
        <var-decl name='fill_bernoulli' type-id='4dfdc428' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8384'>
        <var-decl name='fill_categorical' type-id='35b33f59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8448'>
        <var-decl name='fill_permutation' type-id='3f13674f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8512'>
        <var-decl name='fill_gamma' type-id='70be9137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8576'>
        <var-decl name='fill_beta' type-id='70be9137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8640'>
        <var-decl name='fill_poisson' type-id='4dfdc428' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8704'>
        <var-decl name='fill_binomial' type-id='a0b42c5d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8768'>
        <var-decl name='matmul' type-id='8674c93c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8832'>
        <var-decl name='matmul_into' type-id='9fbc4054' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8896'>
        <var-decl name='matmul_backend' type-id='ca58c25f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8960'>
        <var-decl name='banded_from_dense' type-id='d30494ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9024'>
        <var-decl name='banded_to_dense' type-id='ab1c128d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9088'>
        <var-decl name='banded_matmul' type-id='a1ba1ff6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9152'>
        <var-decl name='banded_matmul_into' type-id='450f2e26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9216'>
        <var-decl name='solve_banded' type-id='a1ba1ff6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9280'>
        <var-decl name='solve_banded_into' type-id='450f2e26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9344'>
        <var-decl name='solve_tridiagonal' type-id='b093b21c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9408'>
        <var-decl name='solve_tridiagonal_into' type-id='9ecebfb4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9472'>
        <var-decl name='solve' type-id='8674c93c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9536'>
        <var-decl name='inv' type-id='76d1a00a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9600'>
        <var-decl name='det' type-id='76d1a00a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9664'>
        <var-decl name='slogdet' type-id='090031d1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9728'>
        <var-decl name='banded_lu' type-id='fcaa33e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9792'>
        <var-decl name='banded_cholesky' type-id='ef0c9493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9856'>
        <var-decl name='lu' type-id='e9f70f1e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9920'>
        <var-decl name='cholesky' type-id='e9f70f1e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9984'>
        <var-decl name='factor_release' type-id='ed6b7b6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10048'>
        <var-decl name='factor_dtype' type-id='0f9be593' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10112'>
        <var-decl name='factor_rank' type-id='0f9be593' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10176'>
        <var-decl name='factor_shape' type-id='d46283d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10240'>
        <var-decl name='factor_solve' type-id='d2a1d526' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10304'>
        <var-decl name='factor_solve_into' type-id='c6baa276' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10368'>
        <var-decl name='factor_inv' type-id='0860181c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10432'>
        <var-decl name='factor_det' type-id='0860181c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10496'>
        <var-decl name='factor_slogdet' type-id='4668f13f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10560'>
        <var-decl name='factor_rcond' type-id='0860181c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10624'>
        <var-decl name='factor_lower' type-id='0860181c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10688'>
        <var-decl name='factor_upper' type-id='0860181c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10752'>
        <var-decl name='factor_pivots' type-id='0860181c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10816'>
        <var-decl name='sparse_from_dense' type-id='30e40743' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10880'>
        <var-decl name='sparse_from_csr' type-id='b7cf926e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10944'>
        <var-decl name='sparse_to_csr' type-id='5febd311' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11008'>
        <var-decl name='sparse_with_values' type-id='87ac517e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11072'>
        <var-decl name='sparse_coalesce' type-id='33fdaf50' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11136'>
        <var-decl name='sparse_permute' type-id='23d58c15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11200'>
        <var-decl name='sparse_sum' type-id='bac8795a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11264'>
        <var-decl name='sparse_matmul' type-id='1f4f3df5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11328'>
        <var-decl name='sparse_matmul_into' type-id='12b8b39b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11392'>
        <var-decl name='fft' type-id='5c5b25f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11456'>
        <var-decl name='fft_into' type-id='2c1dc92f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11520'>
        <var-decl name='program_compile' type-id='d5558219' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11584'>
        <var-decl name='program_run' type-id='fcde401b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11648'>
        <var-decl name='program_run_into' type-id='4e138671' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11712'>
        <var-decl name='program_release' type-id='4965a658' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11776'>
        <var-decl name='load_npz_entry' type-id='ff819528' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11840'>
        <var-decl name='npz_open' type-id='653f00dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11904'>
        <var-decl name='npz_count' type-id='b21900d0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11968'>
        <var-decl name='npz_name' type-id='6cce8047' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12032'>
        <var-decl name='npz_load' type-id='b7c41980' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12096'>
        <var-decl name='npz_release' type-id='b914f588' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12160'>
        <var-decl name='save_npz' type-id='c2721377' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12224'>
        <var-decl name='load_mtx' type-id='e1d7cb72' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12288'>
        <var-decl name='load_mtx_dense' type-id='9790842b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12352'>
        <var-decl name='save_mtx' type-id='834a5b13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12416'>
        <var-decl name='save_mtx_dense' type-id='06659fb8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12480'>
        <var-decl name='from_dlpack' type-id='92d0a664' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12544'>
        <var-decl name='from_dlpack_versioned' type-id='cae4dc1b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12608'>
        <var-decl name='to_dlpack' type-id='9fdbb5bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12672'>
        <var-decl name='to_dlpack_versioned' type-id='bb67d163' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12736'>
        <var-decl name='context_watch' type-id='58868ed5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12800'>
        <var-decl name='bytes_held' type-id='0838a534' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12864'>
        <var-decl name='inv_with' type-id='071c13a0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12928'>
        <var-decl name='isin' type-id='75bf600e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12992'>
        <var-decl name='solve_into' type-id='9fbc4054' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13056'>
        <var-decl name='inv_into' type-id='edb8c170' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13120'>
        <var-decl name='program_result_count' type-id='abc96580' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13184'>
        <var-decl name='program_run_all' type-id='0aaa6a18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13248'>
        <var-decl name='program_run_all_into' type-id='b9588801' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13312'>
        <var-decl name='qr' type-id='04a3defb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13376'>
        <var-decl name='qr_pivoted' type-id='38767ecc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13440'>
        <var-decl name='svd' type-id='38767ecc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13504'>
        <var-decl name='svdvals' type-id='76d1a00a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13568'>
        <var-decl name='lstsq' type-id='26e43e2a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13632'>
        <var-decl name='pinv' type-id='f4d9573b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13696'>
        <var-decl name='matrix_rank' type-id='f4d9573b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13760'>
        <var-decl name='cond' type-id='6d5fea1f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13824'>
        <var-decl name='eigh' type-id='04a3defb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13888'>
        <var-decl name='eigh_range' type-id='1763e2d6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13952'>
        <var-decl name='eigvalsh' type-id='13389c66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14016'>
        <var-decl name='eigh_generalized' type-id='1a885a59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14080'>
        <var-decl name='eigvalsh_generalized' type-id='36f19a72' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14144'>
        <var-decl name='eigh_banded' type-id='690b1634' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14208'>
        <var-decl name='eigvalsh_banded' type-id='906da2c3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14272'>
        <var-decl name='eigh_tridiagonal' type-id='2123abcb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14336'>
        <var-decl name='eigvalsh_tridiagonal' type-id='9d060910' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14400'>
        <var-decl name='eig' type-id='04a3defb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14464'>
        <var-decl name='eigvals' type-id='071c13a0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14528'>
        <var-decl name='matrix_power' type-id='6d5fea20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14592'>
        <var-decl name='expm' type-id='76d1a00a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14656'>
        <var-decl name='qr_factor' type-id='e9f70f1e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14720'>
        <var-decl name='factor_q' type-id='31d37e16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14784'>
        <var-decl name='factor_apply_q' type-id='d2a1d526' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14848'>
        <var-decl name='fill_multivariate_normal' type-id='5bd53fef' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tsr_context_options' size-in-bits='512' is-struct='yes' visibility='default' id='8f88cf1b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='687b1fa6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='cache_mebibytes' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory_limit' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='allocate' type-id='01b01099' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='deallocate' type-id='f0787db2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='allocator_state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='parallel_for' type-id='98d1d2ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='parallel_state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tsr_description' size-in-bits='4352' is-struct='yes' visibility='default' id='af1eafe7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dtype' type-id='d99c2b62' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='rank' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='is_writable' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='is_contiguous' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shape' type-id='20db67e0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='strides' type-id='20db67e0' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='tsr_align' type-id='3ff5601b' id='6df72b53'/>
    <typedef-decl name='tsr_allocate' type-id='0bc7c9b4' id='01b01099'/>
    <typedef-decl name='tsr_api' type-id='3653a301' id='58087366'/>
    <typedef-decl name='tsr_backend' type-id='3ff5601b' id='687b1fa6'/>
    <typedef-decl name='tsr_binary_op' type-id='3ff5601b' id='349ca353'/>
    <typedef-decl name='tsr_context' type-id='f539fbba' id='a5c120ed'/>
    <typedef-decl name='tsr_context_options' type-id='8f88cf1b' id='d7b93098'/>
    <typedef-decl name='tsr_deallocate' type-id='1f6ac5aa' id='f0787db2'/>
    <typedef-decl name='tsr_deleter' type-id='b7f9d8e6' id='3f6d0a7d'/>
    <typedef-decl name='tsr_description' type-id='af1eafe7' id='0123a674'/>
    <typedef-decl name='tsr_dtype' type-id='3ff5601b' id='d99c2b62'/>
    <typedef-decl name='tsr_error' type-id='c0dfc87b' id='84558464'/>
    <typedef-decl name='tsr_factor' type-id='37a91c3c' id='84984d85'/>
    <typedef-decl name='tsr_fft_kind' type-id='3ff5601b' id='8f6372d9'/>
    <typedef-decl name='tsr_norm' type-id='3ff5601b' id='84819e5c'/>
    <typedef-decl name='tsr_npz' type-id='dc2c553d' id='42b12e32'/>
    <typedef-decl name='tsr_pad_mode' type-id='3ff5601b' id='ef3559f7'/>
    <typedef-decl name='tsr_parallel_for' type-id='21094ba1' id='98d1d2ad'/>
    <typedef-decl name='tsr_program' type-id='d4507905' id='3d4168a2'/>
    <typedef-decl name='tsr_progress' type-id='4aacc700' id='0b5d72fd'/>
    <typedef-decl name='tsr_reduce_op' type-id='3ff5601b' id='864f657a'/>
    <typedef-decl name='tsr_rng' type-id='d67f4500' id='0a09f967'/>
    <typedef-decl name='tsr_sparse' type-id='e6b6400f' id='80722bd6'/>
    <typedef-decl name='tsr_status' type-id='3ff5601b' id='27e9844c'/>
    <typedef-decl name='tsr_string' type-id='ba6846b6' id='127d671b'/>
    <typedef-decl name='tsr_task' type-id='1ed1e4cd' id='ced8bc0f'/>
    <typedef-decl name='tsr_tensor' type-id='581019ea' id='f2de5f5b'/>
    <typedef-decl name='tsr_unary_op' type-id='3ff5601b' id='3a390821'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='4572a18f' size-in-bits='64' id='3cfca5d7'/>
    <pointer-type-def type-id='3cfca5d7' size-in-bits='64' id='feb94d47'/>
    <pointer-type-def type-id='9089c088' size-in-bits='64' id='2e154b9e'/>
    <pointer-type-def type-id='2e154b9e' size-in-bits='64' id='3f862c5c'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='ce2a7818' size-in-bits='64' id='1a72b8aa'/>
    <pointer-type-def type-id='bdc31e43' size-in-bits='64' id='6cce8047'/>
    <pointer-type-def type-id='c8da98ed' size-in-bits='64' id='86de9c29'/>
    <pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <pointer-type-def type-id='0c247f53' size-in-bits='64' id='d46283d7'/>
    <pointer-type-def type-id='30923718' size-in-bits='64' id='06a81932'/>
    <pointer-type-def type-id='0b9c24ad' size-in-bits='64' id='506f98d9'/>
    <qualified-type-def type-id='58087366' const='yes' id='863a1e36'/>
    <pointer-type-def type-id='863a1e36' size-in-bits='64' id='697d6614'/>
    <qualified-type-def type-id='a5c120ed' const='yes' id='89bf7f7d'/>
    <pointer-type-def type-id='89bf7f7d' size-in-bits='64' id='2f7575f5'/>
    <qualified-type-def type-id='d7b93098' const='yes' id='57e5db68'/>
    <pointer-type-def type-id='57e5db68' size-in-bits='64' id='a0d828e6'/>
    <qualified-type-def type-id='84558464' const='yes' id='db854534'/>
    <pointer-type-def type-id='db854534' size-in-bits='64' id='b0cbce3a'/>
    <qualified-type-def type-id='84984d85' const='yes' id='87b09355'/>
    <pointer-type-def type-id='87b09355' size-in-bits='64' id='19f830ed'/>
    <qualified-type-def type-id='42b12e32' const='yes' id='50e2a6a2'/>
    <pointer-type-def type-id='50e2a6a2' size-in-bits='64' id='dccc2818'/>
    <qualified-type-def type-id='3d4168a2' const='yes' id='5687c6f2'/>
    <pointer-type-def type-id='5687c6f2' size-in-bits='64' id='0fbe0608'/>
    <qualified-type-def type-id='0a09f967' const='yes' id='5cf22137'/>
    <pointer-type-def type-id='5cf22137' size-in-bits='64' id='6e2a20a7'/>
    <qualified-type-def type-id='80722bd6' const='yes' id='f910dda6'/>
    <pointer-type-def type-id='f910dda6' size-in-bits='64' id='a18cc364'/>
    <qualified-type-def type-id='127d671b' const='yes' id='d54c904b'/>
    <pointer-type-def type-id='d54c904b' size-in-bits='64' id='288748b3'/>
    <qualified-type-def type-id='f2de5f5b' const='yes' id='e3971acb'/>
    <pointer-type-def type-id='e3971acb' size-in-bits='64' id='27df5033'/>
    <qualified-type-def type-id='27df5033' const='yes' id='6a3fcec8'/>
    <pointer-type-def type-id='6a3fcec8' size-in-bits='64' id='2472adc6'/>
    <pointer-type-def type-id='687b1fa6' size-in-bits='64' id='88570059'/>
    <pointer-type-def type-id='a5c120ed' size-in-bits='64' id='d7f8ab18'/>
    <pointer-type-def type-id='d7f8ab18' size-in-bits='64' id='2e757fb6'/>
    <pointer-type-def type-id='0123a674' size-in-bits='64' id='5d27b60f'/>
    <pointer-type-def type-id='84558464' size-in-bits='64' id='2f499b4b'/>
    <pointer-type-def type-id='1e1b962c' size-in-bits='64' id='e86f57fe'/>
    <pointer-type-def type-id='5d6af33c' size-in-bits='64' id='54c46f2e'/>
    <pointer-type-def type-id='5ab0a9a2' size-in-bits='64' id='9fdbb5bc'/>
    <pointer-type-def type-id='5d1998e7' size-in-bits='64' id='bb67d163'/>
    <pointer-type-def type-id='27422385' size-in-bits='64' id='c167e0b1'/>
    <pointer-type-def type-id='24a745ba' size-in-bits='64' id='ae7040d4'/>
    <pointer-type-def type-id='f66dea29' size-in-bits='64' id='cdf97d0d'/>
    <pointer-type-def type-id='a1eb02ad' size-in-bits='64' id='fbb8a5d9'/>
    <pointer-type-def type-id='1a4dbc44' size-in-bits='64' id='ec5b116e'/>
    <pointer-type-def type-id='2902450f' size-in-bits='64' id='84f488b3'/>
    <pointer-type-def type-id='0fe9c339' size-in-bits='64' id='a5e4c60d'/>
    <pointer-type-def type-id='e5ae21e2' size-in-bits='64' id='92d0a664'/>
    <pointer-type-def type-id='2f48a757' size-in-bits='64' id='cae4dc1b'/>
    <pointer-type-def type-id='db44da6e' size-in-bits='64' id='ff819528'/>
    <pointer-type-def type-id='215534df' size-in-bits='64' id='834a5b13'/>
    <pointer-type-def type-id='a042b3f0' size-in-bits='64' id='65e29192'/>
    <pointer-type-def type-id='c3887b2e' size-in-bits='64' id='06659fb8'/>
    <pointer-type-def type-id='10406a92' size-in-bits='64' id='653f00dc'/>
    <pointer-type-def type-id='db5f6548' size-in-bits='64' id='e1d7cb72'/>
    <pointer-type-def type-id='75c8c447' size-in-bits='64' id='9790842b'/>
    <pointer-type-def type-id='a27b7c05' size-in-bits='64' id='d5558219'/>
    <pointer-type-def type-id='c80899cb' size-in-bits='64' id='c2721377'/>
    <pointer-type-def type-id='1caae18c' size-in-bits='64' id='c6baa276'/>
    <pointer-type-def type-id='4608bc04' size-in-bits='64' id='d2a1d526'/>
    <pointer-type-def type-id='aa3b0f6a' size-in-bits='64' id='0860181c'/>
    <pointer-type-def type-id='6e39f433' size-in-bits='64' id='4668f13f'/>
    <pointer-type-def type-id='5b87dd5c' size-in-bits='64' id='31d37e16'/>
    <pointer-type-def type-id='d00bef76' size-in-bits='64' id='b7c41980'/>
    <pointer-type-def type-id='d6d21f25' size-in-bits='64' id='4e138671'/>
    <pointer-type-def type-id='b8bf5a9f' size-in-bits='64' id='fcde401b'/>
    <pointer-type-def type-id='d112e5c5' size-in-bits='64' id='b9588801'/>
    <pointer-type-def type-id='a06ebcde' size-in-bits='64' id='0aaa6a18'/>
    <pointer-type-def type-id='ba6927ec' size-in-bits='64' id='87ac517e'/>
    <pointer-type-def type-id='745ab9e3' size-in-bits='64' id='617e012f'/>
    <pointer-type-def type-id='ca25c8a7' size-in-bits='64' id='12b8b39b'/>
    <pointer-type-def type-id='df7d1be9' size-in-bits='64' id='1f4f3df5'/>
    <pointer-type-def type-id='f05188fe' size-in-bits='64' id='33fdaf50'/>
    <pointer-type-def type-id='a01f0d29' size-in-bits='64' id='56d81415'/>
    <pointer-type-def type-id='e889e4ed' size-in-bits='64' id='5febd311'/>
    <pointer-type-def type-id='4f277a51' size-in-bits='64' id='23d58c15'/>
    <pointer-type-def type-id='cfec9048' size-in-bits='64' id='bac8795a'/>
    <pointer-type-def type-id='d842e3c2' size-in-bits='64' id='9ecebfb4'/>
    <pointer-type-def type-id='e449cf72' size-in-bits='64' id='b093b21c'/>
    <pointer-type-def type-id='28c25148' size-in-bits='64' id='d891df92'/>
    <pointer-type-def type-id='0aeda0f8' size-in-bits='64' id='5477862a'/>
    <pointer-type-def type-id='ea77ca7c' size-in-bits='64' id='b7cf926e'/>
    <pointer-type-def type-id='320cf740' size-in-bits='64' id='26e43e2a'/>
    <pointer-type-def type-id='e7c62534' size-in-bits='64' id='efe32a3e'/>
    <pointer-type-def type-id='59f3bf8c' size-in-bits='64' id='75bf600e'/>
    <pointer-type-def type-id='f18150f5' size-in-bits='64' id='101dd411'/>
    <pointer-type-def type-id='39429f1d' size-in-bits='64' id='b1e741c9'/>
    <pointer-type-def type-id='b7d8e737' size-in-bits='64' id='aadec554'/>
    <pointer-type-def type-id='b7d8e738' size-in-bits='64' id='aadec553'/>
    <pointer-type-def type-id='761b1056' size-in-bits='64' id='9d060910'/>
    <pointer-type-def type-id='45f8a2a7' size-in-bits='64' id='2123abcb'/>
    <pointer-type-def type-id='b2cacc01' size-in-bits='64' id='1db181ad'/>
    <pointer-type-def type-id='1dcf53d0' size-in-bits='64' id='36f19a72'/>
    <pointer-type-def type-id='1ec3a925' size-in-bits='64' id='1a885a59'/>
    <pointer-type-def type-id='9247fb43' size-in-bits='64' id='ca58c25f'/>
    <pointer-type-def type-id='dc4895a2' size-in-bits='64' id='9fbc4054'/>
    <pointer-type-def type-id='594137d2' size-in-bits='64' id='8674c93c'/>
    <pointer-type-def type-id='95b6b317' size-in-bits='64' id='f4d9573b'/>
    <pointer-type-def type-id='08eba4e7' size-in-bits='64' id='30e40743'/>
    <pointer-type-def type-id='66a73768' size-in-bits='64' id='b87f0a72'/>
    <pointer-type-def type-id='5a438098' size-in-bits='64' id='76d1a00a'/>
    <pointer-type-def type-id='91de136d' size-in-bits='64' id='090031d1'/>
    <pointer-type-def type-id='fdf0bcf1' size-in-bits='64' id='d694b3fd'/>
    <pointer-type-def type-id='c9e7da74' size-in-bits='64' id='73b31db6'/>
    <pointer-type-def type-id='bb7c93d6' size-in-bits='64' id='592def58'/>
    <pointer-type-def type-id='108c901b' size-in-bits='64' id='e2dfad8f'/>
    <pointer-type-def type-id='c51e2b50' size-in-bits='64' id='dc1fe6ba'/>
    <pointer-type-def type-id='e3cb1973' size-in-bits='64' id='6d5fea20'/>
    <pointer-type-def type-id='1d9ab3a2' size-in-bits='64' id='ab1c128c'/>
    <pointer-type-def type-id='15e14451' size-in-bits='64' id='1763e2d5'/>
    <pointer-type-def type-id='6d560bfd' size-in-bits='64' id='d30494c9'/>
    <pointer-type-def type-id='a1470b74' size-in-bits='64' id='13389c66'/>
    <pointer-type-def type-id='15e14452' size-in-bits='64' id='1763e2d6'/>
    <pointer-type-def type-id='1b258aea' size-in-bits='64' id='100d708c'/>
    <pointer-type-def type-id='9c7609a9' size-in-bits='64' id='114d3ae5'/>
    <pointer-type-def type-id='6dc9a19b' size-in-bits='64' id='c5050497'/>
    <pointer-type-def type-id='ebffad64' size-in-bits='64' id='450f2e26'/>
    <pointer-type-def type-id='708587dc' size-in-bits='64' id='a1ba1ff6'/>
    <pointer-type-def type-id='1d9ab3a3' size-in-bits='64' id='ab1c128d'/>
    <pointer-type-def type-id='6d560bfe' size-in-bits='64' id='d30494ca'/>
    <pointer-type-def type-id='84759a97' size-in-bits='64' id='906da2c3'/>
    <pointer-type-def type-id='608ebf7a' size-in-bits='64' id='690b1634'/>
    <pointer-type-def type-id='a02849ea' size-in-bits='64' id='fcaa33e4'/>
    <pointer-type-def type-id='b1e8257f' size-in-bits='64' id='ef0c9493'/>
    <pointer-type-def type-id='e3cb1974' size-in-bits='64' id='6d5fea1f'/>
    <pointer-type-def type-id='70db3619' size-in-bits='64' id='940bc385'/>
    <pointer-type-def type-id='81238854' size-in-bits='64' id='e9f70f1e'/>
    <pointer-type-def type-id='63018b26' size-in-bits='64' id='7724dad8'/>
    <pointer-type-def type-id='b3a1abfe' size-in-bits='64' id='edb8c170'/>
    <pointer-type-def type-id='767f05e6' size-in-bits='64' id='071c13a0'/>
    <pointer-type-def type-id='82313057' size-in-bits='64' id='04a3defb'/>
    <pointer-type-def type-id='7e32ee3a' size-in-bits='64' id='38767ecc'/>
    <pointer-type-def type-id='985e2057' size-in-bits='64' id='7da33503'/>
    <pointer-type-def type-id='75f8826b' size-in-bits='64' id='5bd53fef'/>
    <pointer-type-def type-id='6fed8cdd' size-in-bits='64' id='35b33f59'/>
    <pointer-type-def type-id='7f3c53db' size-in-bits='64' id='62dd1c5f'/>
    <pointer-type-def type-id='d85bc053' size-in-bits='64' id='70be9137'/>
    <pointer-type-def type-id='104f2fae' size-in-bits='64' id='4dfdc428'/>
    <pointer-type-def type-id='f542c10b' size-in-bits='64' id='3f13674f'/>
    <pointer-type-def type-id='2818c1d1' size-in-bits='64' id='a0b42c5d'/>
    <pointer-type-def type-id='011042f3' size-in-bits='64' id='73419c9f'/>
    <pointer-type-def type-id='3cb52615' size-in-bits='64' id='59a8b3a1'/>
    <pointer-type-def type-id='ff9e6667' size-in-bits='64' id='806e63f3'/>
    <pointer-type-def type-id='26a56718' size-in-bits='64' id='43d750a2'/>
    <pointer-type-def type-id='722c029d' size-in-bits='64' id='3154f109'/>
    <pointer-type-def type-id='cf4089b7' size-in-bits='64' id='8489a713'/>
    <pointer-type-def type-id='115bae3e' size-in-bits='64' id='9f15ee98'/>
    <pointer-type-def type-id='425090a6' size-in-bits='64' id='35198fe8'/>
    <pointer-type-def type-id='cd5a6d08' size-in-bits='64' id='3f787502'/>
    <pointer-type-def type-id='e288c998' size-in-bits='64' id='ed6781ca'/>
    <pointer-type-def type-id='db64c3f1' size-in-bits='64' id='9bf04965'/>
    <pointer-type-def type-id='80e4db99' size-in-bits='64' id='45bcbadd'/>
    <pointer-type-def type-id='75d592d3' size-in-bits='64' id='7e2b5fb7'/>
    <pointer-type-def type-id='d2368d93' size-in-bits='64' id='ed5d3697'/>
    <pointer-type-def type-id='36488090' size-in-bits='64' id='3bbc0efa'/>
    <pointer-type-def type-id='e3f7d9bd' size-in-bits='64' id='eb78fa69'/>
    <pointer-type-def type-id='80b4ef33' size-in-bits='64' id='2c1dc92f'/>
    <pointer-type-def type-id='1ed7483d' size-in-bits='64' id='5c5b25f1'/>
    <pointer-type-def type-id='dca5bed1' size-in-bits='64' id='58868ed5'/>
    <pointer-type-def type-id='11bb14a4' size-in-bits='64' id='1cb1092e'/>
    <pointer-type-def type-id='1689119c' size-in-bits='64' id='6d36b99e'/>
    <pointer-type-def type-id='b5fc25cb' size-in-bits='64' id='1f3429ff'/>
    <pointer-type-def type-id='85f22055' size-in-bits='64' id='d8958d61'/>
    <pointer-type-def type-id='1861b7c8' size-in-bits='64' id='e18c6baa'/>
    <pointer-type-def type-id='9341d377' size-in-bits='64' id='f732169b'/>
    <pointer-type-def type-id='f3c0262d' size-in-bits='64' id='94a1a139'/>
    <pointer-type-def type-id='8ad07dbe' size-in-bits='64' id='babb0668'/>
    <pointer-type-def type-id='84984d85' size-in-bits='64' id='fc49e3fa'/>
    <pointer-type-def type-id='fc49e3fa' size-in-bits='64' id='f851a070'/>
    <pointer-type-def type-id='42b12e32' size-in-bits='64' id='b70b204d'/>
    <pointer-type-def type-id='b70b204d' size-in-bits='64' id='8d840225'/>
    <pointer-type-def type-id='3d4168a2' size-in-bits='64' id='d8860c95'/>
    <pointer-type-def type-id='d8860c95' size-in-bits='64' id='9a0610ad'/>
    <pointer-type-def type-id='0a09f967' size-in-bits='64' id='bf2984e6'/>
    <pointer-type-def type-id='bf2984e6' size-in-bits='64' id='ba5c0d24'/>
    <pointer-type-def type-id='80722bd6' size-in-bits='64' id='c238cda7'/>
    <pointer-type-def type-id='c238cda7' size-in-bits='64' id='4c6b94f7'/>
    <pointer-type-def type-id='127d671b' size-in-bits='64' id='e628191c'/>
    <pointer-type-def type-id='e628191c' size-in-bits='64' id='871fb002'/>
    <pointer-type-def type-id='f2de5f5b' size-in-bits='64' id='b532fc48'/>
    <qualified-type-def type-id='b532fc48' const='yes' id='8232989b'/>
    <pointer-type-def type-id='8232989b' size-in-bits='64' id='a6a65ea3'/>
    <pointer-type-def type-id='b532fc48' size-in-bits='64' id='a1434e46'/>
    <pointer-type-def type-id='528dd121' size-in-bits='64' id='c6e598c5'/>
    <pointer-type-def type-id='d5443f7e' size-in-bits='64' id='abc96580'/>
    <pointer-type-def type-id='662663be' size-in-bits='64' id='4aacc700'/>
    <pointer-type-def type-id='69602e5e' size-in-bits='64' id='b21900d0'/>
    <pointer-type-def type-id='c6a37fec' size-in-bits='64' id='15dd2f7f'/>
    <pointer-type-def type-id='cd1a25c9' size-in-bits='64' id='469c22ee'/>
    <pointer-type-def type-id='ce8664fb' size-in-bits='64' id='0ced1757'/>
    <pointer-type-def type-id='0061e587' size-in-bits='64' id='0f9be593'/>
    <pointer-type-def type-id='c6a37fed' size-in-bits='64' id='15dd2f7e'/>
    <pointer-type-def type-id='cd1a25ca' size-in-bits='64' id='469c22ed'/>
    <pointer-type-def type-id='5cd1f23b' size-in-bits='64' id='ba83cbff'/>
    <pointer-type-def type-id='c5fc5828' size-in-bits='64' id='20f20612'/>
    <pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
    <pointer-type-def type-id='818169a4' size-in-bits='64' id='07f0d10e'/>
    <pointer-type-def type-id='2f5445be' size-in-bits='64' id='8dd06a10'/>
    <pointer-type-def type-id='3d9ca651' size-in-bits='64' id='8a32c30d'/>
    <pointer-type-def type-id='78026058' size-in-bits='64' id='657e883a'/>
    <pointer-type-def type-id='a254c177' size-in-bits='64' id='ed6b7b6b'/>
    <pointer-type-def type-id='6a74d2ee' size-in-bits='64' id='b914f588'/>
    <pointer-type-def type-id='cae7042e' size-in-bits='64' id='4965a658'/>
    <pointer-type-def type-id='3d30c3f3' size-in-bits='64' id='94a23b1f'/>
    <pointer-type-def type-id='64fd889c' size-in-bits='64' id='655848e6'/>
    <pointer-type-def type-id='9f06952d' size-in-bits='64' id='452a7399'/>
    <pointer-type-def type-id='a106e659' size-in-bits='64' id='95066215'/>
    <pointer-type-def type-id='3da975da' size-in-bits='64' id='6a4a8614'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='2922fb19' size-in-bits='64' id='1ed1e4cd'/>
    <pointer-type-def type-id='2cbe96ed' size-in-bits='64' id='21094ba1'/>
    <pointer-type-def type-id='65c9a2a8' size-in-bits='64' id='1f6ac5aa'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='0c5e441c' size-in-bits='64' id='0666a02e'/>
    <pointer-type-def type-id='3b757b4a' size-in-bits='64' id='0bc7c9b4'/>
    <class-decl name='DLManagedTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='4572a18f'/>
    <class-decl name='DLManagedTensorVersioned' is-struct='yes' visibility='default' is-declaration-only='yes' id='9089c088'/>
    <class-decl name='tsr_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='f539fbba'/>
    <class-decl name='tsr_error' is-struct='yes' visibility='default' is-declaration-only='yes' id='c0dfc87b'/>
    <class-decl name='tsr_factor' is-struct='yes' visibility='default' is-declaration-only='yes' id='37a91c3c'/>
    <class-decl name='tsr_npz' is-struct='yes' visibility='default' is-declaration-only='yes' id='dc2c553d'/>
    <class-decl name='tsr_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='d4507905'/>
    <class-decl name='tsr_rng' is-struct='yes' visibility='default' is-declaration-only='yes' id='d67f4500'/>
    <class-decl name='tsr_sparse' is-struct='yes' visibility='default' is-declaration-only='yes' id='e6b6400f'/>
    <class-decl name='tsr_string' is-struct='yes' visibility='default' is-declaration-only='yes' id='ba6846b6'/>
    <class-decl name='tsr_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='581019ea'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='tsr_get_api' mangled-name='tsr_get_api' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tsr_get_api'>
      <parameter type-id='8f92235e'/>
      <return type-id='697d6614'/>
    </function-decl>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='ce2a7818'>
      <parameter type-id='b0cbce3a'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='bdc31e43'>
      <parameter type-id='dccc2818'/>
      <parameter type-id='9da381c4'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='c8da98ed'>
      <parameter type-id='288748b3'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='cacf0f16'>
      <parameter type-id='d99c2b62'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='0c247f53'>
      <parameter type-id='19f830ed'/>
      <return type-id='505bed1a'/>
    </function-type>
    <function-type size-in-bits='64' id='30923718'>
      <parameter type-id='a18cc364'/>
      <return type-id='505bed1a'/>
    </function-type>
    <function-type size-in-bits='64' id='0b9c24ad'>
      <parameter type-id='27df5033'/>
      <return type-id='505bed1a'/>
    </function-type>
    <function-type size-in-bits='64' id='528dd121'>
      <parameter type-id='2f7575f5'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='c5fc5828'>
      <parameter type-id='b0cbce3a'/>
      <return type-id='27e9844c'/>
    </function-type>
    <function-type size-in-bits='64' id='0061e587'>
      <parameter type-id='19f830ed'/>
      <return type-id='d99c2b62'/>
    </function-type>
    <function-type size-in-bits='64' id='69602e5e'>
      <parameter type-id='dccc2818'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='d5443f7e'>
      <parameter type-id='0fbe0608'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='c6a37fec'>
      <parameter type-id='a18cc364'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='c6a37fed'>
      <parameter type-id='a18cc364'/>
      <return type-id='d99c2b62'/>
    </function-type>
    <function-type size-in-bits='64' id='cd1a25c9'>
      <parameter type-id='27df5033'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='cd1a25ca'>
      <parameter type-id='27df5033'/>
      <return type-id='d99c2b62'/>
    </function-type>
    <function-type size-in-bits='64' id='5cd1f23b'>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='d99c2b62'/>
      <return type-id='d99c2b62'/>
    </function-type>
    <function-type size-in-bits='64' id='662663be'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='1e1b962c'>
      <parameter type-id='a0d828e6'/>
      <parameter type-id='2e757fb6'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='5d6af33c'>
      <parameter type-id='a18cc364'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='5ab0a9a2'>
      <parameter type-id='27df5033'/>
      <parameter type-id='feb94d47'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='5d1998e7'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3f862c5c'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='24a745ba'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a1eb02ad'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='f66dea29'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='0fe9c339'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='2902450f'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1a4dbc44'>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='27422385'>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='8ad07dbe'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e5ae21e2'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='3cfca5d7'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='2f48a757'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='2e154b9e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='db44da6e'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='215534df'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='8f92235e'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a042b3f0'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='27df5033'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='c3887b2e'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='c80899cb'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='13956559'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2472adc6'/>
      <parameter type-id='8f92235e'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a27b7c05'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='13956559'/>
      <parameter type-id='9a0610ad'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='10406a92'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8d840225'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='db5f6548'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='75c8c447'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1caae18c'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='19f830ed'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='4608bc04'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='19f830ed'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='aa3b0f6a'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='19f830ed'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='6e39f433'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='19f830ed'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='5b87dd5c'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='19f830ed'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='d00bef76'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='dccc2818'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='d112e5c5'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='0fbe0608'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2472adc6'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a6a65ea3'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a06ebcde'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='0fbe0608'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2472adc6'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='d6d21f25'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='0fbe0608'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2472adc6'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b8bf5a9f'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='0fbe0608'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2472adc6'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='ba6927ec'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='745ab9e3'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='ca25c8a7'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='df7d1be9'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='4f277a51'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='cfec9048'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='f05188fe'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a01f0d29'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e889e4ed'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='d842e3c2'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e449cf72'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='ea77ca7c'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='28c25148'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='0aeda0f8'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='320cf740'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='f18150f5'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b2cacc01'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='761b1056'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='45f8a2a7'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1dcf53d0'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1ec3a925'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='39429f1d'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b7d8e737'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b7d8e738'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e7c62534'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='59f3bf8c'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='9247fb43'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='88570059'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='dc4895a2'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='594137d2'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='95b6b317'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='c9e7da74'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='108c901b'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='ef3559f7'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='bb7c93d6'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='c51e2b50'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='9c7609a9'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='6dc9a19b'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='ebffad64'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='708587dc'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='6d560bfd'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='6d560bfe'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='84759a97'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='608ebf7a'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1d9ab3a2'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1d9ab3a3'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a02849ea'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f851a070'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='a1470b74'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='15e14451'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='15e14452'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e3cb1973'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e3cb1974'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b1e8257f'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='6df72b53'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f851a070'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='70db3619'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='84819e5c'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1b258aea'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='08eba4e7'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='66a73768'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='5a438098'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='91de136d'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='fdf0bcf1'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='81238854'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f851a070'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='63018b26'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='871fb002'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b3a1abfe'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='767f05e6'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='82313057'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='7e32ee3a'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='985e2057'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='dca5bed1'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='0b5d72fd'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='2e757fb6'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='ff9e6667'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='349ca353'/>
      <parameter type-id='a18cc364'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='4c6b94f7'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='3cb52615'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2472adc6'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='26a56718'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='349ca353'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='88570059'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='722c029d'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='349ca353'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='cf4089b7'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='349ca353'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='11bb14a4'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='864f657a'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1689119c'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='864f657a'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='80b4ef33'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='8f6372d9'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1ed7483d'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='8f6372d9'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='115bae3e'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='349ca353'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='425090a6'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='349ca353'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='b5fc25cb'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='3a390821'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='85f22055'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='3a390821'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='cd5a6d08'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e288c998'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='db64c3f1'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='3f6d0a7d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='80e4db99'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='75d592d3'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='d2368d93'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='36488090'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='e3f7d9bd'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='d99c2b62'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a1434e46'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='75f8826b'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='6fed8cdd'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='27df5033'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='7f3c53db'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='d85bc053'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='104f2fae'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='2818c1d1'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='011042f3'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='f542c10b'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='1861b7c8'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='ba5c0d24'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='9341d377'>
      <parameter type-id='d7f8ab18'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b532fc48'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='f3c0262d'>
      <parameter type-id='bf2984e6'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='2f499b4b'/>
    </function-type>
    <function-type size-in-bits='64' id='ae2eaa42'>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='818169a4'>
      <parameter type-id='6e2a20a7'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='ce8664fb'>
      <parameter type-id='d99c2b62'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='2f5445be'>
      <parameter type-id='27df5033'/>
      <parameter type-id='5d27b60f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3d9ca651'>
      <parameter type-id='d7f8ab18'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='78026058'>
      <parameter type-id='2f499b4b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a254c177'>
      <parameter type-id='fc49e3fa'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6a74d2ee'>
      <parameter type-id='b70b204d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='cae7042e'>
      <parameter type-id='d8860c95'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3d30c3f3'>
      <parameter type-id='bf2984e6'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='64fd889c'>
      <parameter type-id='c238cda7'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='9f06952d'>
      <parameter type-id='e628191c'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a106e659'>
      <parameter type-id='b532fc48'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3da975da'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6a65ea3'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2922fb19'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2cbe96ed'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='ced8bc0f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='65c9a2a8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0c5e441c'>
      <parameter type-id='27df5033'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='3b757b4a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
