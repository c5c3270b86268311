// The calls whose bits docs/guide/semantics.md promises. Changing one changes its golden hashes.
#include <array>
#include <string_view>
#include <vector>

#include "trial.h"

namespace bits {
namespace {

constexpr auto kAll = std::to_array<tsr_dtype>(
    {TSR_FLOAT32, TSR_FLOAT64, TSR_FLOAT16, TSR_BFLOAT16, TSR_COMPLEX64, TSR_COMPLEX128, TSR_INT8,
     TSR_INT16, TSR_INT32, TSR_INT64, TSR_UINT8, TSR_UINT16, TSR_UINT32, TSR_UINT64});
constexpr auto kInexact = std::span(kAll).first(6);
constexpr auto kCommon = std::span(kAll).first(2);
constexpr auto kComplex = std::span(kAll).subspan(4, 2);
constexpr auto kComputed =
    std::to_array<tsr_dtype>({TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128});

constexpr std::array kArithmetic = {TSR_ADD, TSR_SUBTRACT, TSR_MULTIPLY, TSR_DIVIDE};

// Large enough for threads to share the work and for the automatic backend to choose oneDNN.
constexpr int64_t kManyRows = 263;
constexpr int64_t kManyColumns = 1031;

tsr_tensor* transposed(Trial& trial, const tsr_tensor* x) {
  return trial.make(tsr_permute, x, TSR_ALL_AXES, nullptr);
}

tsr_tensor* every_other_column(Trial& trial, const tsr_tensor* x) {
  return trial.make(tsr_slice, x, 1, 1, INT64_MAX, 2);
}

tsr_tensor* reversed(Trial& trial, const tsr_tensor* x) {
  return trial.make(tsr_flip, x, TSR_ALL_AXES, nullptr);
}

void combine(Trial& trial, const tsr_tensor* a, const tsr_tensor* b) {
  for (const tsr_binary_op op : kArithmetic) {
    trial.record(trial.make(tsr_binary, trial.context(), op, a, b));
  }
}

void root(Trial& trial, const tsr_tensor* x) {
  trial.record(trial.make(tsr_unary, trial.context(), TSR_SQRT, x));
}

// Over every set of axes but the empty one.
void total(Trial& trial, const tsr_tensor* x) {
  for (uint32_t set = 1; set < 1U << tsr_rank(x); ++set) {
    std::array<int32_t, TSR_MAX_RANK> axes{};
    int32_t count = 0;
    for (int32_t axis = 0; axis < tsr_rank(x); ++axis) {
      if ((set >> axis & 1) != 0) axes[count++] = axis;
    }
    for (const tsr_reduce_op op : {TSR_SUM, TSR_MEAN}) {
      trial.record(trial.make(tsr_reduce, trial.context(), op, x, count, axes.data(), 0U));
    }
  }
}

// The text may use a, b and c.
void fuse(Trial& trial, const char* source, std::array<const tsr_tensor*, 3> inputs) {
  constexpr std::array kNames = {"a", "b", "c"};
  tsr_program* program = nullptr;
  must(tsr_program_compile(trial.context(), source, kNames.size(), kNames.data(), &program));
  trial.record(trial.make(tsr_program_run, trial.context(), program, kNames.size(), inputs.data()));
  tsr_program_release(program);
}

// Every tail of the widest unrolled loop, from a start that is not aligned.
void arithmetic_at_each_length(Trial& trial) {
  const tsr_tensor* a = trial.ordinary({260});
  const tsr_tensor* b = trial.ordinary({260});
  for (int64_t length = 0; length < 260; length += length < 70 ? 1 : 9) {
    const tsr_tensor* head = trial.make(tsr_slice, a, 0, 1, length + 1, 1);
    combine(trial, head, trial.make(tsr_slice, b, 0, 0, length, 1));
    root(trial, head);
  }
}

void arithmetic_in_each_layout(Trial& trial) {
  for (const int64_t columns : {3, 67}) {
    const int64_t rows = 2000 / columns;
    const tsr_tensor* a = trial.ordinary({rows, columns});
    for (const tsr_tensor* b :
         {trial.ordinary({}), trial.ordinary({columns}), trial.ordinary({rows, 1}),
          transposed(trial, trial.ordinary({columns, rows})), reversed(trial, a),
          every_other_column(trial, trial.ordinary({rows, 2 * columns}))}) {
      combine(trial, a, b);
      combine(trial, b, a);
      root(trial, b);
    }
  }
}

void arithmetic_on_any_bits(Trial& trial) {
  const tsr_tensor* a = trial.any_bits(trial.dtype(), {10'007});
  combine(trial, a, trial.any_bits(trial.dtype(), {10'007}));
  root(trial, a);
}

// Each with each, where a scalar meets a vector and where two vectors meet.
void arithmetic_on_special_values(Trial& trial) {
  const tsr_tensor* row = trial.special();
  const tsr_tensor* column = trial.make(tsr_unsqueeze, row, 1);
  combine(trial, column, row);
  root(trial, row);
  tsr_tensor* square = trial.zeros(trial.dtype(), {tsr_size(row), tsr_size(row)});
  must(tsr_copy_into(trial.context(), row, square));
  combine(trial, square, trial.make(tsr_copy, trial.context(), transposed(trial, square)));
}

// Operands that are cast on the way in, plain numbers, and results that are cast on the way out.
void arithmetic_across_dtypes(Trial& trial) {
  const tsr_tensor* a = trial.ordinary({203});
  combine(trial, trial.any_bits(TSR_BOOL, {203}), a);
  for (const tsr_dtype other : kAll) {
    const tsr_tensor* b = trial.any_bits(other, {203});
    combine(trial, a, b);
    if (tsr_promote_types(trial.dtype(), other) >= TSR_COMPLEX64) continue;
    for (const tsr_dtype narrow : {TSR_FLOAT16, TSR_BFLOAT16, TSR_FLOAT32}) {
      tsr_tensor* result = trial.zeros(narrow, {203});
      must(tsr_binary_into(trial.context(), TSR_DIVIDE, a, b, result));
      trial.record(result);
    }
  }
  const double tenth = 0.1;
  const tsr_tensor* number = trial.make(tsr_number, trial.context(), TSR_FLOAT64, &tenth);
  combine(trial, a, number);
  combine(trial, number, a);
}

void arithmetic_on_many(Trial& trial) {
  const tsr_tensor* a = trial.any_bits(trial.dtype(), {kManyRows, kManyColumns});
  combine(trial, a, trial.any_bits(trial.dtype(), {kManyRows, kManyColumns}));
  combine(trial, a, trial.ordinary({kManyColumns}));
  root(trial, a);
}

void sums_at_each_length(Trial& trial) {
  const tsr_tensor* x = trial.ordinary({20'000});
  for (int64_t length = 0; length < 20'000; length += 1 + length / 40) {
    total(trial, trial.make(tsr_slice, x, 0, 1, length + 1, 1));
  }
  total(trial, trial.any_bits(TSR_BOOL, {999}));
}

void sums_in_each_layout(Trial& trial) {
  for (const tsr_tensor* x : {trial.ordinary({301, 203}), trial.ordinary({9001, 3}),
                              trial.ordinary({2003, 20}), trial.ordinary({19, 37, 41})}) {
    total(trial, x);
    total(trial, every_other_column(trial, x));
    total(trial, reversed(trial, transposed(trial, x)));
  }
  const Shape repeated = {777, 67};
  total(trial, trial.make(tsr_broadcast_to, trial.ordinary({67}), 2, repeated.begin()));

  // A wider result is also what the sum accumulates in.
  tsr_tensor* wide = trial.zeros(tsr_promote_types(trial.dtype(), TSR_FLOAT64), {});
  must(tsr_reduce_into(trial.context(), TSR_SUM, trial.ordinary({5003}), TSR_ALL_AXES, nullptr, 0,
                       wide));
  trial.record(wide);
}

// Windows of each length decide the sign of a zero, and whether a partial sum overflows.
void sums_of_special_values(Trial& trial) {
  const tsr_tensor* values = trial.special();
  for (int64_t length = 1; length <= 8; ++length) {
    total(trial, trial.make(tsr_sliding_window_view, values, 0, length));
  }
  const int64_t repetitions[] = {37, 1};
  total(trial, trial.make(tsr_tile, trial.context(), values, 2, repetitions));
  total(trial, trial.any_bits(trial.dtype(), {131, 19}));
}

void sums_of_many(Trial& trial) {
  total(trial, trial.ordinary({kManyRows, 2 * kManyColumns}));
  total(trial, trial.ordinary({kManyRows * kManyColumns / 2, 5}));
}

// A multiply that the compiler fused with an add would show here.
void fused_arithmetic(Trial& trial) {
  const char* source = "a * b + c - sqrt(a * a + 0.1) / (b - c * 3)";
  const tsr_tensor* a = trial.ordinary({61, 67});
  fuse(trial, source, {a, trial.ordinary({61, 67}), trial.any_bits(trial.dtype(), {61, 67})});
  fuse(trial, source, {a, trial.ordinary({67}), trial.ordinary({61, 1})});
  const tsr_tensor* special = trial.special();
  fuse(trial, source, {special, trial.make(tsr_unsqueeze, special, 1), reversed(trial, special)});
}

void fused_sums(Trial& trial) {
  const tsr_tensor* a = trial.ordinary({kManyRows, kManyColumns});
  for (const char* source : {"sum(a * b + c)", "sum(a * b, axis=0)", "mean(a * a - c, axis=1)"}) {
    fuse(trial, source, {a, trial.ordinary({kManyColumns}), trial.ordinary({kManyRows, 1})});
  }
}

// Ranges round each term once, and remainders are exact.
void ranges_and_remainders(Trial& trial) {
  trial.record(trial.make(tsr_linspace, trial.context(), trial.dtype(), -0.7, 1e3 / 3, 1001, 0U));
  trial.record(trial.make(tsr_arange, trial.context(), trial.dtype(), -30.0, 30.0, 0.1));
  const tsr_tensor* a = trial.any_bits(trial.dtype(), {2003});
  trial.record(trial.make(tsr_binary, trial.context(), TSR_REMAINDER, a, reversed(trial, a)));
}

void elementary_functions(Trial& trial) {
  const bool is_real = trial.dtype() < TSR_COMPLEX64;
  for (const tsr_tensor* x :
       {trial.ordinary({1009}), trial.any_bits(trial.dtype(), {1009}), trial.special()}) {
    const auto of_one = [&](tsr_unary_op op) {
      trial.record(trial.make(tsr_unary, trial.context(), op, x));
    };
    const auto of_two = [&](tsr_binary_op op) {
      trial.record(trial.make(tsr_binary, trial.context(), op, x, reversed(trial, x)));
    };
    for (const tsr_unary_op op :
         {TSR_EXP,  TSR_EXPM1, TSR_SIGMOID, TSR_SINH,  TSR_COSH,  TSR_TANH,  TSR_SIN,
          TSR_COS,  TSR_TAN,   TSR_LOG,     TSR_LOG2,  TSR_LOG10, TSR_LOG1P, TSR_ASIN,
          TSR_ACOS, TSR_ATAN,  TSR_ASINH,   TSR_ACOSH, TSR_ATANH, TSR_ABS,   TSR_SIGN}) {
      of_one(op);
    }
    of_two(TSR_POW);
    if (!is_real) continue;
    for (const tsr_unary_op op : {TSR_ERF, TSR_ERFC}) of_one(op);
    for (const tsr_binary_op op : {TSR_ATAN2, TSR_HYPOT, TSR_LOGADDEXP}) of_two(op);
  }
}

// Each method: small radices, Bluestein's, and the four steps of one long signal.
void transforms(Trial& trial) {
  const bool is_real = trial.dtype() < TSR_COMPLEX64;
  for (const int64_t length : {12, 64, 210, 1009, 1024, 40'000, 40'009}) {
    for (const int64_t signals : {1, length < 2000 ? 19 : 2}) {
      const tsr_tensor* x = trial.ordinary({signals, length});
      trial.record(
          trial.make(tsr_fft, trial.context(), is_real ? TSR_RFFT : TSR_FFT, x, length, 1, 0U));
      trial.record(trial.make(tsr_fft, trial.context(), TSR_IRFFT, x, length, 1,
                              uint32_t{TSR_FFT_SCALE_ORTHO}));
    }
  }
}

// With a context of its own, since oneDNN's products round differently.
void solvers(Trial& trial) {
  const tsr_context_options options{sizeof(options), 2, TSR_BACKEND_BUILT_IN};
  tsr_context* context = nullptr;
  must(tsr_context_create(&options, &context));
  for (const int64_t order : {2, 4, 11, 70}) {
    const tsr_tensor* a = trial.ordinary({5, order, order});
    const tsr_tensor* b = trial.ordinary({5, order, 3});
    trial.record(trial.make(tsr_matmul, context, a, b, 0U));
    trial.record(trial.make(tsr_solve, context, a, b, 0U));
    trial.record(trial.make(tsr_det, context, a));
    tsr_factor* factor = nullptr;
    must(tsr_lu(context, a, 0, &factor));
    trial.record(trial.make(tsr_factor_rcond, context, factor));
    tsr_tensor* sign = nullptr;
    trial.record(trial.make(tsr_factor_slogdet, context, factor, &sign));
    trial.record(sign);
    tsr_release(sign);
    tsr_factor_release(factor);
  }
  tsr_context_release(context);
}

void decompositions(Trial& trial) {
  tsr_context* context = trial.context();
  for (const int64_t order : {3, 21, 152}) {
    const tsr_tensor* a = trial.ordinary({order == 3 ? 40 : 1, order, order});
    const tsr_tensor* tall = trial.ordinary({1100, order / 2});
    trial.record(trial.make(tsr_qr, context, tall, 0U, nullptr));
    trial.record(trial.make(tsr_svd, context, a, 0U, nullptr, nullptr));
    trial.record(trial.make(tsr_eigh, context, a, 0U, nullptr));
    trial.record(trial.make(tsr_eig, context, a, 0U, nullptr));
    trial.record(trial.make(tsr_expm, context, trial.ordinary({order / 2, order / 2})));
  }
  trial.record(trial.make(tsr_eigh_banded, context, trial.ordinary({3, 64}), TSR_BANDS_BY_ROW, 0, 2,
                          0U, nullptr));
}

// One covariance has full rank, and the other does not.
void multivariate_normals(Trial& trial) {
  tsr_context* context = trial.context();
  tsr_rng* rng = nullptr;
  must(tsr_rng_create(context, 1, 2, &rng));
  for (const int64_t rank : {50, 5}) {
    const tsr_tensor* root =
        trial.make(tsr_cast, context, trial.ordinary(TSR_INT8, {rank, 37}), TSR_INT64);
    tsr_tensor* result = trial.ordinary({300, 37});
    must(tsr_fill_multivariate_normal(context, rng, trial.ordinary({37}),
                                      trial.make(tsr_matmul, context, root, root, TSR_ADJOINT),
                                      result));
    trial.record(result);
  }
  tsr_rng_release(rng);
}

constexpr auto kGroups = std::to_array<Group>({
    {"arithmetic_at_each_length", arithmetic_at_each_length, kAll},
    {"arithmetic_in_each_layout", arithmetic_in_each_layout, kAll},
    {"arithmetic_on_any_bits", arithmetic_on_any_bits, kAll},
    {"arithmetic_on_special_values", arithmetic_on_special_values, kAll},
    {"arithmetic_across_dtypes", arithmetic_across_dtypes, kAll},
    {"arithmetic_on_many", arithmetic_on_many, kCommon},
    {"sums_at_each_length", sums_at_each_length, kAll},
    {"sums_in_each_layout", sums_in_each_layout, kAll},
    {"sums_of_special_values", sums_of_special_values, kAll},
    {"sums_of_many", sums_of_many, kInexact},
    {"fused_arithmetic", fused_arithmetic, kInexact},
    {"fused_sums", fused_sums, kCommon},
    {"ranges_and_remainders", ranges_and_remainders, kCommon},
    {"complex_functions", elementary_functions, kComplex},
    {"multivariate_normals", multivariate_normals, kCommon},
});

// The rest have the same bits on every system, for one instruction set.
std::vector<Group> groups_for(std::string_view instruction_set) {
  std::vector<Group> all(kGroups.begin(), kGroups.end());
  all.push_back({instruction_set == "portable" ? "real_functions_portable" : "real_functions",
                 elementary_functions, kCommon});
  const auto add = [&](const std::array<const char*, 3>& names) {
    all.push_back({names[0], transforms, kComputed});
    all.push_back({names[1], solvers, kComputed});
    all.push_back({names[2], decompositions, kComputed});
  };
  // Those of AVX-512 have not been recorded.
  if (instruction_set == "portable")
    add({"transforms_portable", "solvers_portable", "decompositions_portable"});
  if (instruction_set == "avx2") add({"transforms_avx2", "solvers_avx2", "decompositions_avx2"});
  if (instruction_set == "neon") add({"transforms_neon", "solvers_neon", "decompositions_neon"});
  return all;
}

}  // namespace

std::span<const Group> groups() {
  static const std::vector<Group> kAllGroups = groups_for(tsr_instruction_set());
  return kAllGroups;
}

}  // namespace bits
