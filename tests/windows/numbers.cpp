#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "host.h"
#include "platform/platform.h"

Test(numbers, are_parsed_as_strtod_parses_them) {
  const struct {
    const char* text;
    double value;
    const char* rest;
  } cases[] = {{" \t+1.5e3 7", 1500, " 7"},
               {"-.5", -0.5, ""},
               {"-0", -0.0, ""},
               {"1e", 1, "e"},
               {"1,5", 1, ",5"},
               {"1.5e400", HUGE_VAL, ""},
               {"-1e99999999999999999999", -HUGE_VAL, ""},
               {"-1e-400", -0.0, ""},
               {"2.4703282292062327e-324", 0, ""},
               {"2.4703282292062328e-324", DBL_TRUE_MIN, ""},
               {"1.7976931348623158e308", DBL_MAX, ""},
               {"1.7976931348623159e308", HUGE_VAL, ""},
               {"9007199254740993", 0x1p53, ""},
               {"9007199254740993.00000000000000000000001", 0x1p53 + 2, ""},
               {"0x1.00000000000008p0", 1, ""},
               {"0X1.000000000000080000001P0", 1 + DBL_EPSILON, ""},
               {"-0x.8", -0.5, ""},
               {"0x1.8p-1074", 2 * DBL_TRUE_MIN, ""},
               {"0x1p-1075", 0, ""},
               {"0x1.1p-1075", DBL_TRUE_MIN, ""},
               {"0x1p1024", HUGE_VAL, ""},
               {"0x", 0, "x"},
               {"0x.", 0, "x."},
               {"0x-1", 0, "x-1"},
               {"0xinf", 0, "xinf"},
               {"-INFINITY", -HUGE_VAL, ""},
               {"+Infinit", HUGE_VAL, "init"},
               {"+NaN(1)", NAN, ""},
               {"+-1", 0, "+-1"},
               {"- 1", 0, "- 1"},
               {"", 0, ""}};
  for (const auto& [text, wanted, rest] : cases) {
    char* end = nullptr;
    const double value = tensor::platform::parse_double(text, &end);
    cr_expect_eq(std::bit_cast<uint64_t>(value), std::bit_cast<uint64_t>(wanted), "%s: %a", text,
                 value);
    cr_expect_str_eq(end, rest, "%s", text);
  }
}
