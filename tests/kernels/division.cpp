// Division by a single integer multiplies. Division by an array, which does not, vouches for it.
#include <array>
#include <limits>
#include <string>
#include <vector>

#include "kernels/map.h"
#include "support/isas.h"

using namespace test;

namespace {

// Every byte; and of wider types those around each power of two, and some between.
template <class T>
std::vector<T> telling_values() {
  std::vector<T> values;
  for (int value = -128; value < 128; ++value) values.push_back(static_cast<T>(value));
  for (size_t bit = 8; bit < 8 * sizeof(T); ++bit) {
    const uint64_t power = uint64_t{1} << bit;
    for (const uint64_t size : {power - 1, power, power + 1, power + power / 7 * 5})
      values.insert(values.end(), {static_cast<T>(size), static_cast<T>(0 - size)});
  }
  return values;
}

template <class T>
std::vector<T> run(tensor::kernels::MapKernel kernel, const std::vector<T>& a, const T* b) {
  const std::array inputs{reinterpret_cast<const std::byte*>(a.data()),
                          reinterpret_cast<const std::byte*>(b)};
  std::vector<T> answers(a.size());
  kernel(inputs.data(), reinterpret_cast<std::byte*>(answers.data()), std::ssize(a));
  return answers;
}

template <class T>
void check_divisors() {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> values = telling_values<T>();
  for (const T divisor : values) {
    // A multiplier's error shows first around the largest multiples.
    std::vector<T> dividends = values;
    for (const T end : {Limits::min(), Limits::max()}) {
      if (divisor == 0 || divisor == static_cast<T>(-1)) break;
      const auto multiple = static_cast<uint64_t>(end - end % divisor);
      for (const uint64_t near : {multiple - 1, multiple, multiple + 1})
        dividends.push_back(static_cast<T>(near));
    }
    const std::vector<T> divisors(dividends.size(), divisor);
    for (const tensor::Isa isa : isas()) {
      for (const tsr_binary_op op : {TSR_FLOOR_DIVIDE, TSR_REMAINDER}) {
        const auto kernels = tensor::kernels::binary_kernels(isa, op, tensor::dtype_of<T>());
        if (run(kernels[0b10], dividends, &divisor) !=
            run(kernels[0], dividends, divisors.data())) {
          cr_assert_fail("operation %d by %s in %zu bytes on %s", op,
                         std::to_string(divisor).c_str(), sizeof(T), isa_name(isa));
        }
      }
    }
  }
}

}  // namespace

Test(division, by_one_signed_integer_is_exact) {
  check_divisors<int8_t>();
  check_divisors<int16_t>();
  check_divisors<int32_t>();
  check_divisors<int64_t>();
}

Test(division, by_one_unsigned_integer_is_exact) {
  check_divisors<uint8_t>();
  check_divisors<uint16_t>();
  check_divisors<uint32_t>();
  check_divisors<uint64_t>();
}
