// What holds for every row of the table of operations. NumPy vouches for the values themselves.
#include <algorithm>

#include "kernels/map.h"
#include "kernels/operations.h"
#include "ops/recipes.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;
using tensor::DType;
using tensor::Isa;
using tensor::MapRecipe;
using tensor::kernels::kOperations;
using tensor::kernels::MapKernel;

namespace {

// More than two of the widest vectors of bytes.
constexpr int64_t kLength = 131;

using Bytes = std::vector<std::byte>;

// Awkward values, ordinary ones and small integers, so that some vectors hold only one sort.
Bytes operand(Samples& samples, DType dtype) {
  const auto code = static_cast<tsr_dtype>(dtype);
  Bytes bytes = bytes_of(samples.awkward_values(code, {kLength}));
  std::vector<float> small(kLength / 3);
  for (float& value : small) value = samples.pick<float>({-1, 0, 0.5, 1, 2, 3, 7});
  const Bytes plain = bytes_of(samples.values(code, {kLength / 3}));
  std::ranges::copy(bytes_of(make(tsr_cast, nullptr, vector_of(small), code)),
                    std::ranges::copy(plain, bytes.begin()).out);
  return bytes;
}

// Runs kernels on parts of some operands, each copied to memory that ends where the part does.
class Trial {
 public:
  Trial(Samples& samples, const MapRecipe& recipe, size_t inputs) : recipe_(recipe) {
    for (size_t i = 0; i < inputs; ++i) operands_.push_back(operand(samples, recipe.takes_at(i)));
  }

  // The inputs that `repeated` marks hold their element `chosen` throughout.
  Bytes run(MapKernel kernel, tensor::Range part, size_t repeated = 0, int64_t chosen = 0,
            bool as_single = false) const {
    std::vector<Bytes> copies(operands_.size());
    std::vector<const std::byte*> sources;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const int64_t size = size_of(recipe_.takes_at(i));
      const bool repeats = (repeated >> i & 1U) != 0;
      copies[i].resize(size * (repeats && as_single ? 1 : part.size()));
      for (size_t at = 0; at < copies[i].size(); at += size) {
        std::memcpy(&copies[i][at], &operands_[i][repeats ? chosen * size : part.begin * size + at],
                    size);
      }
      sources.push_back(copies[i].data());
    }
    const int64_t bytes = part.size() * size_of(recipe_.gives);
    Bytes answers(bytes + 1, std::byte{0x5A});
    kernel(sources.data(), answers.data(), part.size());
    if (answers.back() != std::byte{0x5A}) cr_assert_fail("a kernel wrote past its run");
    answers.pop_back();
    return answers;
  }

  // Only bytes that differ need the comparison that excuses NaN.
  void expect_equal(const Bytes& got, const Bytes& expected, const std::string& label) const {
    if (got == expected) return;
    const auto as_tensor = [&](const Bytes& bytes) {
      const int64_t length = count(bytes) / size_of(recipe_.gives);
      return make(tsr_from_buffer, nullptr, static_cast<tsr_dtype>(recipe_.gives), 1, &length,
                  bytes.data(), bytes.size());
    };
    expect_same(as_tensor(got), as_tensor(expected), label);
  }

 private:
  MapRecipe recipe_;
  std::vector<Bytes> operands_;
};

void check_independence(Samples& samples, const MapRecipe& recipe, size_t inputs,
                        const std::string& label) {
  const Trial trial(samples, recipe, inputs);
  const MapKernel plain = recipe.kernels[0];
  Bytes alone;
  for (int64_t i = 0; i < kLength; ++i) {
    std::ranges::copy(trial.run(plain, {i, i + 1}), std::back_inserter(alone));
  }
  const int64_t size = size_of(recipe.gives);
  for (int64_t length = 1; length <= kLength; ++length) {
    const int64_t begin = samples.integer(0, kLength - length);
    const tensor::Range part{begin, begin + length};
    trial.expect_equal(trial.run(plain, part),
                       Bytes(alone.begin() + part.begin * size, alone.begin() + part.end * size),
                       label);
    const size_t singles = samples.integer(1, (1 << inputs) - 1);
    if (recipe.kernels[singles] == nullptr) continue;
    trial.expect_equal(trial.run(recipe.kernels[singles], part, singles, length - 1, true),
                       trial.run(plain, part, singles, length - 1), label + " with a single value");
  }
}

// Calls check(recipe for an instruction set, inputs, label) for everything that has kernels.
template <class Check>
void for_each_recipe(const Check& check) {
  for (const tsr_dtype code : all_dtypes()) {
    const auto dtype = static_cast<DType>(code);
    for (const auto& row : kOperations) {
      const auto find =
          row.inputs == 1 ? tensor::kernels::unary_kernels : tensor::kernels::binary_kernels;
      if (find(Isa::baseline, row.code, dtype)[0] == nullptr) continue;
      const auto recipe = [&](Isa isa) {
        return row.inputs == 1 ? unary_recipe(isa, row.code, dtype)
                               : binary_recipe(isa, row.code, dtype, dtype);
      };
      check(recipe, row.inputs, row.name, dtype);
    }
    const tensor::MapOperand x{dtype};
    check([&](Isa isa) { return resolve_where(isa, x, x, x).recipe; }, 3, "where", dtype);
    check([&](Isa isa) { return resolve_clip(isa, x, x, x).recipe; }, 3, "clip", dtype);
  }
  for (tsr_binary_op op = TSR_EQUAL; op <= TSR_GREATER_EQUAL; ++op) {
    check([&](Isa isa) { return binary_recipe(isa, op, DType::int64, DType::uint64); }, 2,
          "a comparison with uint64", DType::int64);
    check([&](Isa isa) { return binary_recipe(isa, op, DType::uint64, DType::int64); }, 2,
          "a comparison with int64", DType::uint64);
  }
}

// These use the C library on the portable target, and accuracy.cpp checks each target by itself.
bool uses_polynomials(std::string_view name) {
#define IS_NAMED(code, row_name, Op, inputs, typing, cost) name == (row_name) ||
  return TENSOR_EXPONENTIAL_OPS(IS_NAMED) TENSOR_LOGARITHMIC_OPS(IS_NAMED)
             TENSOR_TRIGONOMETRIC_OPS(IS_NAMED) name == "pow";
#undef IS_NAMED
}

}  // namespace

Test(families, an_answer_depends_on_neither_position_nor_neighbours_nor_single_operands) {
  Samples samples(4);
  for_each_recipe([&](const auto& recipe, size_t inputs, std::string_view name, DType dtype) {
    for (const Isa isa : isas()) {
      check_independence(samples, recipe(isa), inputs,
                         tensor::concatenate(name, " of ", dtype, " on ", isa_name(isa)));
    }
  });
}

Test(families, instruction_sets_agree_but_for_the_portable_polynomials) {
  Samples samples(5);
  for_each_recipe([&](const auto& recipe, size_t inputs, std::string_view name, DType dtype) {
    const MapRecipe best = recipe(tensor::best_isa());
    const Trial trial(samples, best, inputs);
    for (const Isa isa : isas()) {
      if (isa == Isa::baseline && is_inexact(best.takes) && uses_polynomials(name)) continue;
      trial.expect_equal(trial.run(recipe(isa).kernels[0], {0, kLength}),
                         trial.run(best.kernels[0], {0, kLength}),
                         tensor::concatenate(name, " of ", dtype, " on ", isa_name(isa)));
    }
  });
}

Test(families, no_two_rows_share_a_constant) {
  std::vector<int32_t> codes(kOperations.size());
  std::ranges::transform(kOperations, codes.begin(), &tensor::kernels::Operation::code);
  std::ranges::sort(codes);
  cr_assert(std::ranges::adjacent_find(codes) == codes.end());
}
