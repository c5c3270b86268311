// An input is the text of a program.

#include <array>

#include "support.h"

namespace fuzz {
namespace {

using Program = Owned<tsr_program, tsr_program_release>;

// A thousand terms, with their steps and buffers.
constexpr uint64_t kMemoryLimit = 8 << 20;

constexpr std::array<int64_t, 2> kShape{2, 3};

struct Input {
  const char* name;
  tsr_dtype dtype;
  std::array<int64_t, 2> stored;  // broadcast to kShape
};

constexpr auto kInputs = std::to_array<Input>({{"x", TSR_FLOAT32, {2, 3}},
                                               {"y", TSR_FLOAT64, {1, 3}},
                                               {"z", TSR_COMPLEX64, {2, 1}},
                                               {"h", TSR_FLOAT16, {1, 1}},
                                               {"i", TSR_INT32, {2, 1}},
                                               {"u", TSR_UINT64, {1, 3}},
                                               {"c", TSR_INT8, {2, 3}},
                                               {"é", TSR_BOOL, {1, 3}}});

// The same values twice: as views that repeat their elements, and as copies that do not.
struct Operands {
  Operands() {
    for (size_t i = 0; i < kInputs.size(); ++i) {
      const auto& [name, dtype, stored] = kInputs[i];
      Tensor flat;
      Tensor shaped;
      ok(tsr_linspace(nullptr, dtype == TSR_BOOL ? TSR_INT8 : dtype, dtype == TSR_FLOAT32 ? -2 : 0,
                      3, stored[0] * stored[1], 0, flat.out()));
      Tensor cast;
      ok(tsr_cast(nullptr, flat, dtype, cast.out()));
      ok(tsr_reshape(nullptr, cast, 2, stored.data(), 0, shaped.out()));
      ok(tsr_broadcast_to(shaped, 2, kShape.data(), &views[i]));
      ok(tsr_copy(nullptr, views[i], &copies[i]));
      names[i] = name;
    }
  }

  std::array<const char*, kInputs.size()> names{};
  std::array<tsr_tensor*, kInputs.size()> views{};
  std::array<tsr_tensor*, kInputs.size()> copies{};
};

const Operands& operands() {
  static const Operands made_once;
  return made_once;
}

tsr_status compile(tsr_context* context, const std::string& source, Program& program) {
  tsr_error* error = tsr_program_compile(context, source.c_str(), kInputs.size(),
                                         operands().names.data(), program.out());
  const std::string_view message = tsr_error_message(error);
  require(error == nullptr || message.find("column ") != message.npos, "a mistake has a place",
          message);
  return outcome(error, {TSR_BAD_FORMAT, TSR_LIMIT_EXCEEDED});
}

using Results = std::array<Tensor, 64>;

tsr_status run(tsr_context* context, const tsr_program* program, tsr_tensor* const* inputs,
               Results& results) {
  std::array<tsr_tensor*, std::tuple_size_v<Results>> made{};
  const tsr_status status =
      outcome(tsr_program_run_all(context, program, kInputs.size(), inputs,
                                  tsr_program_result_count(program), made.data()),
              {TSR_UNSUPPORTED_DTYPE, TSR_OUT_OF_RANGE, TSR_INVALID_ARGUMENT, TSR_SHAPE_MISMATCH,
               TSR_LIMIT_EXCEEDED});
  for (size_t i = 0; i < made.size(); ++i) *results[i].out() = made[i];
  return status;
}

// The order of these reductions' terms follows the strides.
bool rounds_by_layout(std::string_view source) {
  return source.find("sum") != source.npos || source.find("prod") != source.npos ||
         source.find("mean") != source.npos;
}

}  // namespace

void check(std::string_view input) {
  const std::string source(input.substr(0, input.find('\0')));
  const Context context(kMemoryLimit);
  Program program;
  if (compile(context, source, program) != TSR_OK) {
    return require(program == nullptr, "a refusal gives no program");
  }
  Results results;
  const tsr_status status = run(context, program, operands().views.data(), results);

  const bool is_formula = source.find_first_of("=,") == source.npos;
  Program padded;
  const tsr_status again =
      compile(context, is_formula ? "(\n" + source + "\n\t)" : "# x\n" + source + "\n#", padded);
  require(again != TSR_BAD_FORMAT, "a formula may stand in brackets, and any text among comments");
  if (again != TSR_OK) return;

  const char* property = "neither those, nor strides, nor a kept plan change the outcome";
  const auto& inputs = rounds_by_layout(source) ? operands().views : operands().copies;
  for (int round = 0; round < 2; ++round) {
    Results others;
    require(run(context, padded, inputs.data(), others) == status, property);
    for (size_t i = 0; i < results.size() && results[i] != nullptr; ++i)
      require_equal(results[i], others[i], property);
  }
}

}  // namespace fuzz
