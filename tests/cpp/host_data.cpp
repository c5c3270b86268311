#include <array>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <filesystem>
#include <map>
#include <random>
#include <string_view>
#include <utility>

#include "checks.h"

namespace {

struct Half {
  std::uint16_t bits;
};

// A container that can only move, and counts its living instances.
class Owned : public std::array<float, 2> {
 public:
  explicit Owned(int& living) : array{1, 2}, living_(&living) { ++living; }
  Owned(Owned&& other) noexcept : array(other), living_(other.living_) { ++*living_; }
  ~Owned() { --*living_; }

 private:
  int* living_;
};

}  // namespace

template <>
inline constexpr tsr::DType tsr::dtype_of<Half> = tsr::float16;

using namespace tsr;

Test(host, elements_are_copied_in_with_their_type) {
  std::vector<std::uint16_t> values = {1, 2, 3, 4};
  const Tensor x = array(values, {2, 2});
  values[0] = 9;
  EXPECT_SHOWS(x, "uint16 [[1 2] [3 4]]");
  const float plain[] = {1, 2};
  EXPECT_SHOWS(array(plain), "float32 [1. 2.]");
  EXPECT_SHOWS(array(std::span(values).last<1>()), "uint16 [4]");
  EXPECT_SHOWS(array({{1.0, 2.0}, {3.0, 4.0}, {5.0, 6.0}}), "float64 [[1. 2.] [3. 4.] [5. 6.]]");
  EXPECT_SHOWS(array({7LL}, {}), "int64 7");
  EXPECT_SHOWS(array<std::complex<float>>({{1, 2}}), "complex64 [1.+2.j]");
  EXPECT_SHOWS(array(std::vector<double>()), "float64 []");
  EXPECT_SHOWS(array({Half{0x3c00}}) + Half{0x4000}, "float16 [3.]");
  EXPECT_SHOWS(from_bytes(int16, 1, std::as_bytes(std::span(values).first(1))), "int16 [9]");
  EXPECT_REFUSED(shape_mismatch, array(values, {3}));
}

Test(host, elements_are_copied_out_as_their_own_type_alone) {
  const Tensor x = array({{1, 2}, {3, 4}}).permute();
  cr_expect((x.to_vector<int>() == std::vector{1, 3, 2, 4}));
  cr_expect(((x > 2).to_vector<bool>() == std::vector{false, true, false, true}));
  cr_expect(zeros(float32, 0).to_vector<float>().empty());
  std::array<int, 4> all{};
  x.write_elements(2, std::array{7, 8});
  x.to_buffer(all);
  x.read_elements(3, std::span(all).first(1));
  cr_expect((all == std::array{8, 3, 7, 8}));
  std::array<float, 4> others{};
  EXPECT_REFUSED(unsupported_dtype, x.to_vector<float>());
  EXPECT_REFUSED(unsupported_dtype, x.to_buffer(others));
  EXPECT_REFUSED(unsupported_dtype, x.read_elements(0, others));
  EXPECT_REFUSED(unsupported_dtype, x.write_elements(0, others));
  EXPECT_REFUSED(shape_mismatch, x.to_buffer(std::span(all).first(3)));
}

Test(host, a_span_needs_the_dtype_the_order_and_the_right_to_write) {
  const Tensor x = zeros(float64, {2, 2});
  x.span<double>()[1] = 5;
  const Tensor column = x(Slice{}, 1);
  const Tensor fixed = number(2.0);
  cr_expect(x.span<double>().size() == 4 && *column.data<double>() == 5);
  cr_expect(fixed.span<const double>()[0] == 2);
  EXPECT_REFUSED(unsupported_dtype, x.span<std::int64_t>());
  EXPECT_REFUSED(invalid_argument, column.span<double>());
  EXPECT_REFUSED(not_writable, fixed.span<double>());
}

Test(host, one_element_is_read_as_any_type_that_holds_it) {
  const Tensor x = zeros(int16, {2, 2});
  x.set({1, -1}, 300);
  cr_expect((x.at<int>({-1, 1}) == 300 && x.at<float>({1, 1}) == 300 && x.at<bool>({1, 1})));
  cr_expect(x(Slice{1}, Slice{1}).item<std::complex<double>>() == 300.0);
  cr_expect(number(0.1).item<float>() == 0.1F && std::isinf(number(HUGE_VAL).item<float>()));
  cr_expect(number(-0x1p63).item<long long>() == LLONG_MIN && !number(0.0).item<bool>());
  cr_expect(number(LLONG_MAX).item<unsigned long long>() == LLONG_MAX);
  cr_expect(number(LLONG_MAX + 0ULL).item<long long>() == LLONG_MAX);
  cr_expect(number(255.0).item<std::uint8_t>() == 255 && number(1).item<Half>().bits == 0x3c00);
  EXPECT_REFUSED(out_of_range, x.at<std::int8_t>({1, 1}));
  EXPECT_REFUSED(out_of_range, number(-1).item<unsigned long long>());
  EXPECT_REFUSED(out_of_range, number(1ULL << 63).item<long long>());
  EXPECT_REFUSED(out_of_range, number(0x1p63).item<long long>());
  EXPECT_REFUSED(out_of_range, number(0x1p64).item<unsigned long long>());
  EXPECT_REFUSED(out_of_range, number(2.5).item<int>());
  EXPECT_REFUSED(out_of_range, number(std::nan("")).item<int>());
  EXPECT_REFUSED(out_of_range, number(-1e300).item<float>());
  EXPECT_REFUSED(out_of_range, number(70000).item<Half>());
  EXPECT_REFUSED(out_of_range, number(std::complex(1.0, 1.0)).item<double>());
  EXPECT_REFUSED(out_of_range, x.set({0, 0}, 70000));
  EXPECT_REFUSED(unsupported_dtype, x.set({0, 0}, 0.5));
  EXPECT_REFUSED(shape_mismatch, x.item<int>());
}

Test(wrap, shares_an_lvalue_or_a_span) {
  std::vector<int> values = {1, 2, 3, 4};
  wrap(values, {2, 2})[1] *= 10;
  wrap(std::span(values).first(1)) -= 1;
  cr_expect((values == std::vector{0, 2, 30, 40}));
  EXPECT_SHOWS(wrap_strided(values, 2, -2, 3), "int32 [40 2]");
  EXPECT_REFUSED(not_writable, wrap(std::as_const(values)) += 1);
  EXPECT_REFUSED(invalid_argument, wrap_strided(values, {2, 2}, {1}));
  EXPECT_REFUSED(out_of_range, wrap_strided(values, 1, 1, 1ULL << 62));
  EXPECT_REFUSED(out_of_range, wrap(values, 5));
}

Test(wrap, keeps_an_rvalue_until_the_last_view_goes) {
  int living = 0;
  Tensor view = wrap(Owned(living))[1];
  cr_expect(living == 1 && view.item<float>() == 2);
  view.reset();
  cr_expect(living == 0);
  EXPECT_REFUSED(out_of_range, wrap(Owned(living), 3));
  cr_expect(living == 0);

  std::vector<double> values(3);
  const double* first = values.data();
  const Tensor x = wrap(std::move(values));
  cr_expect(x.data<double>() == first && x.size() == 3);
}

Test(dlpack, shares_memory_both_ways) {
  Counting memory;
  const Tensor x = zeros(int32, 2, memory.context());
  from_dlpack(to_dlpack(x)) += 1;
  from_dlpack(to_dlpack_versioned(x)) += 1;
  EXPECT_SHOWS(x, "int32 [2 2]");
  cr_expect(!from_dlpack(to_dlpack_versioned(x.broadcast_to({2, 2}))).is_writable());
}

Test(files, take_any_kind_of_path_and_name) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / std::to_string(std::random_device()());
  cr_assert(fs::create_directory(folder));
  const fs::path path = folder / u8"\u00e9\u4e2d.npz";
  const Tensor x = array({1, 2});
  save_npz(path, {{"a", x}, {std::string("b"), x * 2}}, compress);
  cr_expect(fs::exists(path));
  cr_expect((Npz(path.u8string()).names() == std::vector<std::string>{"a", "b"}));
  EXPECT_SHOWS(Npz(path).load(std::string_view("bc", 1)), "int32 [2 4]");
  save_npz(path, std::map<std::string, Tensor>{{"c", -x}});
  EXPECT_SHOWS(load_npz_entry(path, u8"c"), "int32 [-1 -2]");
  EXPECT_REFUSED(invalid_argument, load_npz_entry(path, std::string("c\0d", 3)));
  EXPECT_REFUSED(invalid_argument, load_npy(static_cast<const char*>(nullptr)));
  EXPECT_REFUSED(io_failed, load_npy(folder / "missing"));
  fs::remove_all(folder);
}
