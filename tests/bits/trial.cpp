#include "trial.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace bits {
namespace {

// An element's parts, as bits. Integers have no fraction.
struct Format {
  size_t bytes;
  int fraction_bits = 0;
  int parts = 1;

  uint64_t sign() const { return uint64_t{1} << (8 * bytes - 1); }
  uint64_t least_normal() const { return uint64_t{1} << fraction_bits; }
  uint64_t infinity() const { return sign() - least_normal(); }
  uint64_t one() const { return sign() / 2 - least_normal(); }
};

Format format_of(tsr_dtype dtype) {
  if (dtype == TSR_FLOAT16) return {2, 10};
  if (dtype == TSR_BFLOAT16) return {2, 7};
  if (dtype == TSR_FLOAT32) return {4, 23};
  if (dtype == TSR_FLOAT64) return {8, 52};
  if (dtype == TSR_COMPLEX64) return {4, 23, 2};
  if (dtype == TSR_COMPLEX128) return {8, 52, 2};
  return {tsr_dtype_size(dtype)};
}

// Sets each part of a contiguous tensor to the low bytes of `part(index)`.
template <class Part>
tsr_tensor* filled(tsr_tensor* x, const Part& part) {
  const Format format = format_of(tsr_dtype_of(x));
  auto* data = static_cast<char*>(tsr_data(x));
  for (int64_t i = 0, count = tsr_size(x) * format.parts; i < count; ++i) {
    const uint64_t value = part(i);
    std::memcpy(data + i * format.bytes, &value, format.bytes);
  }
  return x;
}

// One to one, and each bit of `value` reaches all of the answer's.
uint64_t mix(uint64_t value) {
  for (int round = 0; round < 2; ++round) value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15;
  return value ^ (value >> 29);
}

}  // namespace

void must(tsr_error* error) {
  if (error == nullptr) return;
  std::fprintf(stderr, "%s\n", tsr_error_message(error));
  std::exit(EXIT_FAILURE);
}

uint64_t Trial::next_bits() { return mix(++state_); }

tsr_tensor* Trial::zeros(tsr_dtype dtype, Shape shape) {
  return make(tsr_zeros, context_, dtype, static_cast<int32_t>(shape.size()), shape.begin());
}

tsr_tensor* Trial::any_bits(tsr_dtype dtype, Shape shape) {
  const uint64_t mask = dtype == TSR_BOOL ? 1 : UINT64_MAX;
  return filled(zeros(dtype, shape), [&](int64_t) { return next_bits() & mask; });
}

tsr_tensor* Trial::ordinary(tsr_dtype dtype, Shape shape) {
  const Format format = format_of(dtype);
  if (format.fraction_bits == 0) return any_bits(dtype, shape);
  // Any sign and fraction, with one of the eight exponents up to that of 1.
  const uint64_t varying = 8 * format.least_normal() - 1;
  return filled(zeros(dtype, shape), [&](int64_t) {
    return (next_bits() & (format.sign() | varying)) | (format.one() & ~varying);
  });
}

tsr_tensor* Trial::special() {
  const Format format = format_of(dtype_);
  const uint64_t sign = format.sign();
  std::vector<uint64_t> values = {0, 1, 2, 3, sign - 1, sign, sign + 1, UINT64_MAX};
  if (format.fraction_bits > 0) {
    const uint64_t least = format.least_normal();
    const uint64_t one = format.one();
    const uint64_t infinity = format.infinity();
    values = {0,
              sign,
              1,
              least - 1,
              sign | least,
              one,
              sign | one,
              one + least / 2,
              one + 1,
              one - 1,
              infinity,
              sign | infinity,
              infinity - 1,
              infinity + 1,
              UINT64_MAX};
  }
  // A complex vector has every pair of them.
  const auto count = static_cast<int64_t>(values.size());
  return filled(zeros(dtype_, {format.parts == 1 ? count : count * count}), [&](int64_t i) {
    return values[format.parts == 1 ? i : i % 2 == 0 ? i / 2 / count : i / 2 % count];
  });
}

void Trial::record(const tsr_tensor* result) {
  const auto add = [&](uint64_t value) { hash_ = mix(hash_ + value + 1); };
  add(tsr_dtype_of(result));
  for (int32_t axis = 0; axis < tsr_rank(result); ++axis) add(tsr_shape(result)[axis]);

  const Format format = format_of(tsr_dtype_of(result));
  const size_t bytes = tsr_size(result) * format.parts * format.bytes;
  // With room to read a whole word at the last part.
  std::vector<char> data(bytes + sizeof(uint64_t));
  must(tsr_to_buffer(context_, result, data.data(), bytes));
  const uint64_t magnitude = format.sign() - 1;
  const uint64_t largest = format.fraction_bits > 0 ? format.infinity() : magnitude;
  for (size_t at = 0; at < bytes; at += format.bytes) {
    uint64_t part = 0;
    std::memcpy(&part, &data[at], sizeof(part));
    add((part & magnitude) > largest ? magnitude : part & (format.sign() | magnitude));
  }
}

}  // namespace bits
