#include <algorithm>
#include <cstring>
#include <numeric>

#include "fusion/support.h"
#include "iter/non_temporal.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;

namespace {

constexpr int64_t kLine = tensor::kCacheLine;

// Stands in for the kernel on every machine, and holds its callers to their promise.
void copy_whole_lines(const std::byte* from, std::byte* to, int64_t bytes) {
  if (bytes == 0) return;
  cr_assert(reinterpret_cast<uintptr_t>(to) % kLine == 0 && bytes % kLine == 0);
  std::memcpy(to, from, bytes);
}

std::vector<tensor::kernels::StreamKernel> stream_kernels() {
  std::vector<tensor::kernels::StreamKernel> all{copy_whole_lines};
  for (const tensor::Isa isa : isas()) {
    if (const auto kernel = tensor::kernels::stream_kernel(isa)) all.push_back(kernel);
  }
  return all;
}

Tensor rows_of(const Tensor& x, int64_t first, int64_t last) {
  return make(tsr_slice, x, 0, first, last, int64_t{1});
}

// Runs compute(input, result) whole, which streams, and in parts that are too small to. The
// result's rows start anywhere in a cache line, and have gaps of `gap` elements between them.
template <class Compute>
void expect_same_as_in_parts(tsr_dtype dtype, int64_t gap, const Compute& compute) {
  constexpr int64_t kRows = 2200;
  constexpr int64_t kColumns = 3001;
  constexpr int64_t kPartRows = 200;
  const Tensor x = zeros(TSR_FLOAT32, {kRows, kColumns});
  ok(tsr_fill_uniform(nullptr, make<tsr_rng>(tsr_rng_create, nullptr, uint64_t{1}, uint64_t{0}), 0,
                      1, x));
  const Shape room{kRows + 2, kColumns + gap};
  const auto inside = [&](const Tensor& all) {
    return make(tsr_slice, rows_of(all, 1, kRows + 1), 1, int64_t{0}, kColumns, int64_t{1});
  };
  const Tensor expected = zeros(dtype, room);
  for (int64_t row = 0; row < kRows; row += kPartRows) {
    compute(nullptr, rows_of(x, row, row + kPartRows),
            rows_of(inside(expected), row, row + kPartRows));
  }
  const Tensor got = zeros(dtype, room);
  compute(context_for(tensor::best_isa(), 3), x, inside(got));
  cr_assert(std::memcmp(tsr_data(got), tsr_data(expected), tsr_size(got) * tsr_dtype_size(dtype)) ==
            0);
}

}  // namespace

Test(non_temporal, strips_of_any_length_land_exactly_where_they_belong) {
  Samples samples(1);
  for (const auto kernel : stream_kernels()) {
    std::vector<std::byte> got(200'000, std::byte{0xFF});
    std::vector<std::byte> expected = got;
    {
      tensor::NonTemporalWriter writer(kernel);
      for (int64_t at = 0; at + 1000 < count(got);
           at += samples.one_in(4) ? samples.integer(1, 100) : 0) {
        const int64_t bytes =
            samples.integer(1, samples.one_in(2) ? 70 : tensor::NonTemporalWriter::kLongestStrip);
        std::generate_n(&expected[at], bytes, [&] { return std::byte(samples.integer(0, 254)); });
        std::memcpy(writer.stage(&got[at]), &expected[at], bytes);
        writer.send(bytes);
        at += bytes;
      }
    }
    cr_assert(got == expected);
  }
}

Test(non_temporal, copies_at_every_offset_and_length) {
  std::vector<uint8_t> source(3 * kLine);
  std::iota(source.begin(), source.end(), 1);
  for (const auto kernel : stream_kernels()) {
    for (int64_t offset = 0; offset < kLine; ++offset) {
      for (const int64_t bytes : {0, 1, 63, 64, 65, 127, 128, 191}) {
        std::vector<uint8_t> got(5 * kLine);
        std::vector<uint8_t> expected = got;
        std::copy_n(source.begin(), bytes, &expected[offset]);
        tensor::stream_bytes(kernel, reinterpret_cast<std::byte*>(source.data()),
                             reinterpret_cast<std::byte*>(&got[offset]), bytes);
        cr_assert(got == expected);
      }
    }
  }
}

Test(non_temporal, changes_no_bit_of_a_large_call_and_nothing_around_it) {
  const Tensor row = Samples(1).values(TSR_FLOAT32, {3001});
  const Program program = compiled("x * x - 1");
  for (const int64_t gap : {0, 5}) {
    expect_same_as_in_parts(TSR_FLOAT32, gap,
                            [&](tsr_context* context, const Tensor& x, const Tensor& result) {
                              ok(tsr_binary_into(context, TSR_ADD, x, row, result));
                            });
    expect_same_as_in_parts(TSR_FLOAT32, gap,
                            [&](tsr_context* context, const Tensor& x, const Tensor& result) {
                              ok(run_into(program, {x, row}, result, context));
                            });
  }
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64}) {
    expect_same_as_in_parts(dtype, 0,
                            [](tsr_context* context, const Tensor& x, const Tensor& result) {
                              ok(tsr_copy_into(context, x, result));
                            });
  }
}
