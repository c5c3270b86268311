#include "fusion/parser.h"

#include <string>

#include "fusion/support.h"
#include "runtime/context.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;

namespace {

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

size_t terms_in(const char* source) {
  const Names names{"x", "y"};
  return tensor::fusion::parse(tensor::Context::default_context().heap(), source, names)
      .nodes.size();
}

}  // namespace

Test(parser, a_mistake_is_named_with_its_column) {
  for (const auto& [source, words] : std::vector<std::pair<const char*, const char*>>{
           {"spot + x", R"(column 1: unknown name "spot")"},
           {"x + expo(y)", R"(column 5: unknown function "expo")"},
           {"", "column 1: expected a name, a number or \"(\", but found the end"},
           {"x +", "column 4: expected a name"},
           {"x y", R"(column 3: expected an operator, but found "y")"},
           {"x @ y", R"(column 3: expected an operator, but found "@")"},
           {"x and y", "use & or |"},
           {"2x", R"(column 1: "2x" is not a number)"},
           {"1.2.3", "is not a number"},
           {"0x", "is not a number"},
           {"1e999", "is out of range"},
           {"x * (y + 1", "column 5: this bracket is never closed"},
           {"x)", "column 2: unexpected \")\""},
           {"(x, y)", R"(column 3: unexpected ",")"},
           {"exp(x, y)", R"("exp" takes 1 argument, not 2)"},
           {"where(x, y)", "takes 3 arguments, not 2"},
           {"x > 0 & y > 0", "column 11: comparisons do not chain"},
           {"a = x", R"(column 6: the text must end with its results, such as "a")"},
           {"a = x;", "must end with its results"},
           {"a = a + 1; a", R"(column 5: unknown name "a")"},
           {"a = x, y; a", "column 6: unexpected \",\"; assign one name at a time"},
           {"a = (x; a)", "column 5: this bracket is never closed"},
           {"a = x\n+ y\na", R"(line 3, column 1: expected an operator, but found "a")"},
           {"x; y", "column 2: unexpected \";\"; only assignments may come before"},
           {"x,", "column 3: expected a name"},
           {"float32(x, y)", "takes 1 argument, not 2"},
           {"sum(max(x, y))", "maximum and minimum compare two values"},
           {"sum(x, axes=0)", R"(takes one axis= and one keepdims=, but found "axes")"},
           {"sum(x, 0, axis=1)", "column 11"},
           {"sum(x, axis=0.5)", R"(expected an axis, but found "0.5")"},
           {"sum(x, keepdims=1)", "expected True or False"},
           {"x +\r\n  z", R"(line 2, column 3: unknown name "z")"},
           {"x \x01", R"("\x01")"}}) {
    refused(compiling(source), TSR_BAD_FORMAT, words);
  }
  refused(compiling("σ * τ", {"σ"}), TSR_BAD_FORMAT, R"(column 5: unknown name "τ")");
}

Test(parser, names_are_checked) {
  refused(compiling("x", {"x", "x"}), TSR_INVALID_ARGUMENT, "given twice");
  for (const char* name : {"", "2x", "a b"}) {
    refused(compiling("1", {name}), TSR_INVALID_ARGUMENT, "cannot be a name");
  }
  refused(compiling("1", {nullptr}), TSR_INVALID_ARGUMENT, "names[0] is NULL");
  refused(compiling("1", Names(65, "x")), TSR_LIMIT_EXCEEDED, "64");
}

Test(parser, an_input_hides_a_constant_but_not_a_function) {
  expect_same(run(compiled("e + abs(abs)", {"e", "abs"}), {vector_of<float>({1}), number(-2.0F)}),
              vector_of<double>({3}));
}

Test(parser, text_past_a_limit_is_refused) {
  compiled(repeated("(", 200) + "x" + repeated(")", 200));
  for (const char* opening : {"(", "-", "exp(", "x**"}) {
    refused(compiling(repeated(opening, 201) + "x"), TSR_LIMIT_EXCEEDED, "200 deep");
  }
  compiled("x" + repeated("+x", 999));
  refused(compiling("x" + repeated("+x", 1000)), TSR_LIMIT_EXCEEDED, "1000 distinct terms");
  compiled("x" + repeated(",x", 63));
  refused(compiling("x" + repeated(",x", 64)), TSR_LIMIT_EXCEEDED, "64 results");
  compiled(repeated("x = sum(x);", 64) + "x");
  refused(compiling(repeated("x = sum(x);", 65) + "x"), TSR_LIMIT_EXCEEDED, "64 reductions");
  std::string names;
  for (int i = 0; i <= 1000; ++i) names += "a" + std::to_string(i) + " = x;";
  refused(compiling(names + "x"), TSR_LIMIT_EXCEEDED, "1000 local names");
  compiled("x" + repeated(" ", 65535));
  refused(compiling("x" + repeated(" ", 65536)), TSR_LIMIT_EXCEEDED, "65536 bytes");
}

Test(parser, a_repeated_subexpression_is_one_term) {
  cr_assert_eq(terms_in("exp(x * y) / (1 + exp(x*y))"), 7);
  cr_assert_eq(terms_in("a = sum(x, 0); a + sum(x, axis=0) + sum(x, 1)"), 5);
}

Test(parser, a_local_name_hides_an_input_from_then_on_and_an_unused_one_has_no_effect) {
  const Program program = compiled("x = x + 1 # one more\nunused = x & y\nx = x * x\n(x) - 1");
  expect_same(run(program, {vector_of<float>({2}), counting({3})}), vector_of<float>({8}));
}

Test(parser, any_soup_of_tokens_compiles_or_is_bad_format) {
  const std::vector<std::string> tokens{
      "x",      "y",    "1",    "2.5", "(",    ")",    ")", ",",  "-", "**", "<", "exp(",
      "where(", "sum(", "axis", "=",   "None", "\xFF", " ", "a=", ";", "\n", "#", "int8("};
  const Tensor x = vector_of<float>({1, 2, 3});
  Samples samples(1);
  int programs = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string source;
    for (int64_t left = samples.integer(1, 7); left > 0; --left) source += samples.pick(tokens);
    const Names names{"x", "y"};
    tsr_program* program = nullptr;
    if (tsr_error* error =
            tsr_program_compile(nullptr, source.c_str(), 2, names.data(), &program)) {
      refused(error, TSR_BAD_FORMAT, "column ");
      continue;
    }
    const Inputs inputs{x, x};
    tsr_tensor* result = nullptr;
    tsr_error* error = tsr_program_run(nullptr, Program(program), 2, inputs.data(), &result);
    cr_assert((error == nullptr) != (result == nullptr) && tsr_error_status(error) != TSR_INTERNAL);
    tsr_error_release(error);
    tsr_release(result);
    ++programs;
  }
  cr_assert_gt(programs, 300);
}
