#include "files.h"
#include "support/counting_allocator.h"
#include "support/samples.h"

using namespace test;

namespace {

std::string saved(const tsr_tensor* x) {
  const Folder folder;
  ok(save(folder / "x.npy", x));
  return read_file(folder / "x.npy");
}

// `offset` is where np.save puts the first element.
void expect_file(const tsr_tensor* x, const std::string& descr, const std::string& shape,
                 size_t offset = 128) {
  std::string header =
      "{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + ", }";
  header.resize(offset - 11, ' ');
  cr_expect(saved(x) == npy_file(header + "\n", raw_elements(x)), "%s", header.c_str());
}

}  // namespace

Test(npy_write, files_are_those_of_np_save) {
  expect_file(tensor_of<float>({2, 3}, {1, 2, 3, 4, 5, 6}), "<f4", "(2, 3)");
  expect_file(vector_of<int8_t>({-1, 2}), "|i1", "(2,)");
  expect_file(tensor_of<uint64_t>({}, {7}), "<u8", "()");
  expect_file(zeros(TSR_BOOL, {0}), "|b1", "(0,)");
  expect_file(zeros(TSR_COMPLEX128, {4, 0}), "<c16", "(4, 0)");
}

Test(npy_write, a_header_that_would_just_fill_its_block_gets_another) {
  Shape shape(14, 1);
  shape.back() = 10;
  expect_file(zeros(TSR_INT16, shape), "<i2", "(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 10)");
  shape.back() = 100;
  expect_file(zeros(TSR_INT16, shape), "<i2", "(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 100)", 192);
}

Test(npy_write, any_dtype_and_strides_load_back) {
  const Folder folder;
  Samples samples(1);
  for (const tsr_dtype dtype : all_dtypes()) {
    for (int round = 0; round < 4 && dtype != TSR_BFLOAT16; ++round) {
      const Tensor x = samples.scattered(samples.awkward_values(dtype, samples.shape(500)));
      ok(save(folder / "é.npy", x));
      expect_same(load(folder / "é.npy"), x);
    }
  }
}

Test(npy_write, a_broadcast_is_written_without_being_materialised) {
  const Shape shape{301, 1001};
  const Tensor x = make(tsr_broadcast_to, Samples(2).values(TSR_FLOAT64, {1001}), 2, shape.data());
  const Folder folder;
  CountingAllocator allocator;
  const Context context = allocator.context();
  const auto call = [&] { ok(tsr_save_npy(context, (folder / "x.npy").c_str(), x)); };
  cr_assert_lt(allocator.peak_bytes_in(call), 600'000);
  expect_same(load(folder / "x.npy"), x);
}

Test(npy_write, bfloat16_is_refused_with_the_remedy) {
  const Folder folder;
  refused(save(folder / "x.npy", zeros(TSR_BFLOAT16, {2})), TSR_UNSUPPORTED_DTYPE,
          "cast it to float32");
  cr_assert(folder.names().empty());
}

Test(npy_write, null_arguments_are_refused) {
  refused(tsr_save_npy(nullptr, nullptr, zeros(TSR_INT8, {})), TSR_INVALID_ARGUMENT,
          "path is NULL");
  refused(tsr_save_npy(nullptr, "x.npy", nullptr), TSR_INVALID_ARGUMENT, "x is NULL");
}
