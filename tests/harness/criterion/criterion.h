#pragma once

/* Stands in for Criterion where it cannot be installed, as in a cross build. It has only what our
 * tests use, for C and C++. */

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A suite's `init` and `fini` enclose its tests' own. C++ must name these in this order. */
typedef struct {
  void (*init)(void);
  void (*fini)(void);
  double timeout; /* in seconds; 0 has no limit */
  bool disabled;
} HarnessOptions;

/* Both may be called before main, in any order. `name` is "suite/test". */
void harness_add_test(const char* name, void (*body)(void), HarnessOptions options);
void harness_add_suite(const char* suite, HarnessOptions options);

/* Any thread may call these. Each message has a space in front, so that no format is empty. */
__attribute__((format(printf, 4, 5))) void harness_fail(const char* file, int line,
                                                        const char* check, const char* format, ...);
__attribute__((format(printf, 1, 2))) void harness_log(const char* format, ...);

/* Ends the test, which counts as skipped unless it has failed. No destructor runs. */
__attribute__((noreturn)) void harness_stop(void);

#ifdef __cplusplus
}
#endif

#define Test(suite, name, ...)                                          \
  static void test_##suite##_##name(void);                              \
  __attribute__((constructor)) static void add_##suite##_##name(void) { \
    const HarnessOptions options = {__VA_ARGS__};                       \
    harness_add_test(#suite "/" #name, test_##suite##_##name, options); \
  }                                                                     \
  static void test_##suite##_##name(void)

#define TestSuite(suite, ...)                                  \
  __attribute__((constructor)) static void add_##suite(void) { \
    const HarnessOptions options = {__VA_ARGS__};              \
    harness_add_suite(#suite, options);                        \
  }                                                            \
  struct NeedsASemicolon

#define HARNESS_CHECK(then, holds, ...)                          \
  do {                                                           \
    if (!(holds)) {                                              \
      harness_fail(__FILE__, __LINE__, #holds, " " __VA_ARGS__); \
      then;                                                      \
    }                                                            \
  } while (0)

#define cr_log_info(...) harness_log(" " __VA_ARGS__)
#define cr_skip_test(...) (harness_log(" " __VA_ARGS__), harness_stop())

/* An assertion that fails ends its test. An expectation lets it go on. */
#define cr_assert(holds, ...) HARNESS_CHECK(harness_stop(), holds, __VA_ARGS__)
#define cr_expect(holds, ...) HARNESS_CHECK((void)0, holds, __VA_ARGS__)

#define cr_assert_fail(...) cr_assert(false, __VA_ARGS__)
#define cr_assert_not(x, ...) cr_assert(!(x), __VA_ARGS__)
#define cr_assert_null(x, ...) cr_assert((x) == NULL, __VA_ARGS__)
#define cr_assert_not_null(x, ...) cr_assert((x) != NULL, __VA_ARGS__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b), __VA_ARGS__)
#define cr_assert_lt(a, b, ...) cr_assert((a) < (b), __VA_ARGS__)
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b), __VA_ARGS__)
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b), __VA_ARGS__)
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b), __VA_ARGS__)
#define cr_assert_str_eq(a, b, ...) cr_assert(strcmp(a, b) == 0, __VA_ARGS__)
#define cr_assert_str_empty(x, ...) cr_assert_str_eq(x, "", __VA_ARGS__)
#define cr_assert_arr_eq(a, b, bytes, ...) cr_assert(memcmp(a, b, bytes) == 0, __VA_ARGS__)
#define cr_assert_float_eq(a, b, most, ...) \
  cr_assert((a) - (b) <= (most) && (b) - (a) <= (most), __VA_ARGS__)

#define cr_expect_fail(...) cr_expect(false, __VA_ARGS__)
#define cr_expect_not(x, ...) cr_expect(!(x), __VA_ARGS__)
#define cr_expect_null(x, ...) cr_expect((x) == NULL, __VA_ARGS__)
#define cr_expect_not_null(x, ...) cr_expect((x) != NULL, __VA_ARGS__)
#define cr_expect_eq(a, b, ...) cr_expect((a) == (b), __VA_ARGS__)
#define cr_expect_neq(a, b, ...) cr_expect((a) != (b), __VA_ARGS__)
#define cr_expect_lt(a, b, ...) cr_expect((a) < (b), __VA_ARGS__)
#define cr_expect_leq(a, b, ...) cr_expect((a) <= (b), __VA_ARGS__)
#define cr_expect_gt(a, b, ...) cr_expect((a) > (b), __VA_ARGS__)
#define cr_expect_geq(a, b, ...) cr_expect((a) >= (b), __VA_ARGS__)
#define cr_expect_str_eq(a, b, ...) cr_expect(strcmp(a, b) == 0, __VA_ARGS__)
#define cr_expect_arr_eq(a, b, bytes, ...) cr_expect(memcmp(a, b, bytes) == 0, __VA_ARGS__)

#define cr_assert_throw(statement, Exception)       \
  do {                                              \
    try {                                           \
      statement;                                    \
    } catch (const Exception&) {                    \
      break;                                        \
    }                                               \
    cr_assert_fail("%s threw nothing", #statement); \
  } while (0)
