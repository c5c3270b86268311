/* The main function of a test program, which runs each test in a process of its own.
 *
 *   PROGRAM [--filter 'suite/test']   where * stands for any text
 *   PROGRAM --here suite/test         in this process, as for a debugger */

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "apart.h"

/* Exit statuses that no crash or stray call of exit gives. */
typedef enum { PASSED = 90, SKIPPED, FAILED } Verdict;

typedef struct Entry {
  const char* name;
  void (*body)(void);
  HarnessOptions options;
  struct Entry* next;
} Entry;

static Entry* tests;
static Entry* suites;

/* In a test's process. */
static const Entry* running;
static atomic_bool is_ending;
static atomic_bool has_failed;

void give_up(const char* cause) {
  fprintf(stderr, "%s\n", cause);
  exit(EXIT_FAILURE);
}

/* Keeps the list sorted, so that the linker's order does not matter. */
static void insert(Entry** list, Entry entry) {
  while (*list != NULL && strcmp((*list)->name, entry.name) < 0) list = &(*list)->next;
  if (*list != NULL && strcmp((*list)->name, entry.name) == 0) {
    fprintf(stderr, "%s: ", entry.name);
    give_up("this name is used twice");
  }
  entry.next = *list;
  *list = malloc(sizeof(entry));
  if (*list == NULL) give_up("out of memory");
  **list = entry;
}

void harness_add_test(const char* name, void (*body)(void), HarnessOptions options) {
  insert(&tests, (Entry){name, body, options});
}

void harness_add_suite(const char* suite, HarnessOptions options) {
  insert(&suites, (Entry){suite, NULL, options});
}

static HarnessOptions suite_options(const Entry* test) {
  for (const Entry* suite = suites; suite != NULL; suite = suite->next) {
    const size_t length = strlen(suite->name);
    if (strncmp(test->name, suite->name, length) == 0 && test->name[length] == '/') {
      return suite->options;
    }
  }
  return (HarnessOptions){0};
}

static const Entry* test_named(const char* name) {
  for (const Entry* test = tests; test != NULL; test = test->next) {
    if (strcmp(test->name, name) == 0) return test;
  }
  give_up("there is no such test");
}

static void end_line(const char* format, va_list arguments) {
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  fflush(stderr);
}

void harness_fail(const char* file, int line, const char* check, const char* format, ...) {
  has_failed = true;
  fprintf(stderr, "%s:%d: failed: %s.", file, line, check);
  va_list arguments;
  va_start(arguments, format);
  end_line(format, arguments);
  va_end(arguments);
}

void harness_log(const char* format, ...) {
  fprintf(stderr, "%s:", running->name);
  va_list arguments;
  va_start(arguments, format);
  end_line(format, arguments);
  va_end(arguments);
}

static void call(void (*function)(void)) {
  if (function != NULL) function();
}

/* Only once, although a `fini` may itself fail. */
static void clean_up(void) {
  if (atomic_exchange(&is_ending, true)) return;
  call(running->options.fini);
  call(suite_options(running).fini);
}

void harness_stop(void) {
  clean_up();
  fflush(NULL);
  _Exit(has_failed ? FAILED : SKIPPED);
}

void run_here(const char* name) {
  running = test_named(name);
  call(suite_options(running).init);
  call(running->options.init);
  running->body();
  clean_up();
  exit(has_failed ? FAILED : PASSED);
}

static Verdict judge(const Entry* test) {
  const HarnessOptions own = test->options;
  const HarnessOptions shared = suite_options(test);
  if (own.disabled || shared.disabled) return SKIPPED;

  fflush(NULL);
  const Ending ending = run_apart(test->name, own.timeout > 0 ? own.timeout : shared.timeout);
  if (ending.timed_out) {
    fprintf(stderr, "TIMED OUT %s\n", test->name);
  } else if (ending.status == PASSED || ending.status == SKIPPED) {
    return ending.status;
  } else if (ending.status == FAILED) {
    fprintf(stderr, "FAILED %s\n", test->name);
  } else {
    fprintf(stderr, "CRASHED %s, with status %#x\n", test->name, ending.status);
  }
  return FAILED;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each star */
static bool matches(const char* pattern, const char* name) {
  for (; *pattern != '*'; ++pattern, ++name) {
    if (*pattern != *name) return false;
    if (*name == '\0') return true;
  }
  while (!matches(pattern + 1, name)) {
    if (*name++ == '\0') return false;
  }
  return true;
}

int main(int count, char** arguments) {
  if (count == 3 && strcmp(arguments[1], HERE_OPTION) == 0) run_here(arguments[2]);
  const bool has_filter = count == 3 && strcmp(arguments[1], "--filter") == 0;
  if (count != 1 && !has_filter) give_up("the arguments are --filter PATTERN or --here NAME");

  int passed = 0;
  int skipped = 0;
  int failed = 0;
  for (const Entry* test = tests; test != NULL; test = test->next) {
    if (has_filter && !matches(arguments[2], test->name)) continue;
    const Verdict verdict = judge(test);
    passed += verdict == PASSED;
    skipped += verdict == SKIPPED;
    failed += verdict == FAILED;
  }
  fprintf(stderr, "%d passed, %d skipped, %d failed\n", passed, skipped, failed);
  if (passed + failed == 0) give_up("no test ran");
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
