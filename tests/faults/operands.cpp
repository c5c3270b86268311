#include "operands.h"

#include <limits>

#include "api.h"
#include "support/calls.h"

namespace test {
namespace {

// Outweighs the rest of a row, and fits a float16.
constexpr double kLarge = 4096;

struct Constant {
  const char* trait;
  double value;
};

// Casts saturate, so the infinities give each dtype's extremes.
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr auto kConstants =
    std::to_array<Constant>({{":zero", 0},
                             {":one", 1},
                             {":negative", -1},
                             {":large", kLarge},
                             {":lowest", -kInfinity},
                             {":highest", kInfinity},
                             {":nan", std::numeric_limits<double>::quiet_NaN()}});

bool has(std::string_view word, std::string_view trait) { return word.find(trait) != word.npos; }

// Replaces x with what a function makes of it.
template <class Maker>
void become(tsr_tensor*& x, const Maker& maker) {
  tsr_tensor* next = nullptr;
  tsr_error* error = maker(&next);
  tsr_release(std::exchange(x, next));
  if (error == nullptr) return;
  const std::string cause = tsr_error_message(error);
  tsr_error_release(error);
  throw Impossible{cause};
}

bool is_huge(const Shape& shape) {
  double size = 1;
  for (const int64_t length : shape) size *= static_cast<double>(length);
  return size > kMostStored;
}

void fill(std::string_view word, const tsr_tensor* x) {
  const std::span values(static_cast<double*>(tsr_data(x)), tsr_size(x));
  for (const auto& [trait, value] : kConstants) {
    if (has(word, trait)) return std::fill(values.begin(), values.end(), value);
  }
  const bool is_ramp = has(word, ":ramp");
  for (uint32_t i = 0; i < values.size(); ++i) {
    values[i] = is_ramp ? i : ((i + 1) * 2654435761U >> 16) % 3;
  }
  const int32_t rank = tsr_rank(x);
  const bool is_diagonal = has(word, ":diagonal");
  if (rank < 2 || (!is_diagonal && !has(word, ":row"))) return;
  const int64_t rows = tsr_shape(x)[rank - 2];
  const int64_t columns = tsr_shape(x)[rank - 1];
  const int64_t chosen = has(word, ":row1") ? 1 : 0;
  for (int64_t line = 0; line * columns < std::ssize(values); ++line) {
    const auto row = values.subspan(line * columns, columns);
    if (is_diagonal && line % rows < columns) row[line % rows] = kLarge;
    if (!is_diagonal && line % rows == chosen) std::ranges::fill(row, kLarge);
  }
}

}  // namespace

int64_t integer_from(std::string_view word, const Lengths& lengths) {
  uint64_t product = 1;
  for (const std::string& factor : split(word, '*')) {
    if (factor.size() == 1 && has(kLengthNames, factor)) {
      product *= lengths[kLengthNames.find(factor)];
    } else {
      product *= factor[0] >= 'A' ? constant_named(factor) : std::stoll(factor);
    }
  }
  return static_cast<int64_t>(product);
}

std::vector<int64_t> integers_from(std::string_view bracketed, const Lengths& lengths) {
  std::vector<int64_t> integers;
  for (const std::string& word : split(between(bracketed, "[", "]"), ',')) {
    integers.push_back(integer_from(word, lengths));
  }
  return integers;
}

tsr_tensor* tensor_from(const std::string& word, const Lengths& lengths, tsr_context* context) {
  const auto dtype = static_cast<tsr_dtype>(
      std::ranges::find(kDTypeWords, word.substr(0, word.find('['))) - kDTypeWords.begin() + 1);
  const Shape shape = integers_from(word, lengths);
  const bool is_broadcast = has(word, ":broadcast") || is_huge(shape);
  Shape stored = is_broadcast ? Shape{} : shape;
  const bool is_transposed = has(word, ":T");
  if (is_transposed) std::ranges::reverse(stored);

  tsr_tensor* x = nullptr;
  using Out = tsr_tensor**;
  become(x, [&](Out out) {
    return tsr_empty(nullptr, TSR_FLOAT64, count(stored), stored.data(), out);
  });
  fill(word, x);
  become(x, [&](Out out) { return tsr_cast(context, x, dtype, out); });
  if (is_transposed) become(x, [&](Out out) { return tsr_permute(x, TSR_ALL_AXES, nullptr, out); });
  if (has(word, ":flipped"))
    become(x, [&](Out out) { return tsr_flip(x, TSR_ALL_AXES, nullptr, out); });
  if (is_broadcast)
    become(x, [&](Out out) { return tsr_broadcast_to(x, count(shape), shape.data(), out); });
  if (has(word, ":number") && shape.empty()) {
    become(x, [&](Out out) { return tsr_number(context, dtype, tsr_data(x), out); });
  }
  return x;
}

uint64_t digest(const tsr_tensor* x) {
  if (x == nullptr) return 0;
  const int64_t size = tsr_size(x);
  const size_t width = tsr_dtype_size(tsr_dtype_of(x));
  const auto at = [&](const void* address, size_t bytes) {
    return digest({static_cast<const char*>(address), bytes});
  };
  const uint64_t layout = tsr_dtype_of(x) + at(tsr_shape(x), tsr_rank(x) * sizeof(int64_t));
  if (size > kMostStored)
    return layout + at(tsr_data(x), width) + at(address_of(x, size - 1), width);
  if (tsr_is_contiguous(x) != 0) return layout + at(tsr_data(x), size * width);
  return layout + at(tsr_data(make(tsr_copy, nullptr, x)), size * width);
}

uint64_t digest(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

}  // namespace test
