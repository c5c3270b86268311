/* Tests that end in every way, for verdicts.cmake to see what the runner makes of them. */

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int changes;

Test(apart, first) { cr_assert_eq(++changes, 1); }
Test(apart, second) { cr_assert_eq(++changes, 1); }

Test(passing, checks) {
  cr_assert_float_eq(1, 1.25, 0.25);
  cr_assert_str_empty("");
  cr_expect_leq(1, 1);
  cr_expect_geq(1, 1, "%d", 1);
}
Test(passing, skipped) { cr_skip_test("for %d reasons", 2); }
Test(passing, disabled, .disabled = true) { cr_assert_fail(); }

static void open_suite(void) { fputs("suite(", stderr); }
static void close_suite(void) { fputs(")suite ", stderr); }
static void open_test(void) { fputs("test(", stderr); }
static void close_test(void) { fputs(")test", stderr); }

TestSuite(enclosed, .init = open_suite, .fini = close_suite);
Test(enclosed, passing, .init = open_test, .fini = close_test) { fputs("body", stderr); }
Test(enclosed, failing, .init = open_test, .fini = close_test) { cr_assert_fail(); }

Test(failing, assertion) {
  cr_assert(changes == 1, "it is %d", changes);
  abort();
}
Test(failing, expectation) {
  cr_expect(changes == 1);
  cr_log_info("it went on");
}
Test(failing, before_a_skip) {
  cr_expect_fail();
  cr_skip_test();
}

static volatile int* volatile nowhere;
static int* somewhere = &changes;

Test(crashing, access) { *nowhere = 1; }
Test(crashing, abort) { abort(); }
Test(crashing, exit) { exit(0); }
Test(crashing, at_exit) { atexit(abort); }

static void hang(void) {
  while (nowhere == NULL) continue;
}

TestSuite(hanging, .timeout = 0.1);
Test(hanging, suites_limit) { hang(); }
Test(hanging, own_limit, .timeout = 0.05) { hang(); }

/* Each check on the nearest values that it must refuse. */
Test(refusing, negation) { cr_assert_not(true); }
Test(refusing, null) { cr_assert_null(somewhere); }
Test(refusing, not_null) { cr_assert_not_null(nowhere); }
Test(refusing, eq) { cr_assert_eq(1, 2); }
Test(refusing, neq) { cr_assert_neq(1, 1); }
Test(refusing, lt) { cr_assert_lt(1, 1); }
Test(refusing, leq) { cr_assert_leq(2, 1); }
Test(refusing, gt) { cr_assert_gt(1, 1); }
Test(refusing, geq) { cr_assert_geq(1, 2); }
Test(refusing, str_eq) { cr_assert_str_eq("a", "ab"); }
Test(refusing, str_empty) { cr_assert_str_empty("a"); }
Test(refusing, arr_eq) { cr_assert_arr_eq("a\0b", "a\0c", 3); }
Test(refusing, float_below) { cr_assert_float_eq(1, 2, 0.5); }
Test(refusing, float_above) { cr_assert_float_eq(2, 1, 0.5); }
Test(refusing, float_nan) { cr_assert_float_eq(NAN, 1, 0.5); }

Test(expecting, all) {
  cr_expect_not(true);
  cr_expect_null(somewhere);
  cr_expect_not_null(nowhere);
  cr_expect_eq(1, 2);
  cr_expect_neq(1, 1);
  cr_expect_lt(1, 1);
  cr_expect_leq(2, 1);
  cr_expect_gt(1, 1);
  cr_expect_geq(1, 2);
  cr_expect_str_eq("a", "ab");
  cr_expect_arr_eq("a\0b", "a\0c", 3);
}
