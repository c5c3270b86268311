/* Hosts with floating-point modes, locales and signal handlers of their own. */
#include <fenv.h>
#include <fpu_control.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

TestSuite(settings, HOST_SUITE);

#if defined(__x86_64__)
enum { FLUSH_TO_ZERO = 0x8040, STATUS_FLAGS = 0x3F };

static void flush_to_zero(void) {
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_TO_ZERO);
}

static uint64_t float_mode(void) {
  fpu_control_t x87 = 0;
  _FPU_GETCW(x87);
  return (uint64_t)x87 << 32 | (__builtin_ia32_stmxcsr() & ~STATUS_FLAGS);
}
#else
enum { FLUSH_TO_ZERO = 1 << 24 };

/* glibc's macros for these take a 32-bit value, which Clang warns of. */
static uint64_t float_mode(void) {
  uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}

static void flush_to_zero(void) {
  __asm__ volatile("msr fpcr, %0" : : "r"(float_mode() | FLUSH_TO_ZERO));
}
#endif

/* Most Arm64 cores cannot trap, and ignore this. */
static void trap_everything(void) { feenableexcept(FE_ALL_EXCEPT); }
static void round_upward(void) { fesetround(FE_UPWARD); }

typedef struct Mode {
  void (*set)(void);
  bool was_changed;
} Mode;

/* A scheduler whose threads are in the host's mode, as the caller's was before the call. */
static void run_in_mode(void* state, int32_t count, tsr_task task, void* argument) {
  Mode* mode = state;
  fenv_t of_the_call;
  feholdexcept(&of_the_call);
  mode->set();
  const uint64_t before = float_mode();
  for (int32_t i = 0; i < count; ++i) task(argument, i);
  mode->was_changed |= float_mode() != before;
  fesetenv(&of_the_call);
}

/* Workers start, and oneDNN loads, while the host's mode is set. */
static void expect_mode_to_be_set_aside(void (*set)(void)) {
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, THREADED);
  Mode mode = {set};
  const tsr_context_options scheduled = {
      .threads = 2, .parallel_for = run_in_mode, .parallel_state = &mode};
  tsr_context* contexts[] = {busiest_context(tsr), context_with(tsr, scheduled)};
  for (int i = 0; i < 2; ++i) {
    Results results;
    feclearexcept(FE_ALL_EXCEPT);
    set();
    const uint64_t before = float_mode();
    run_all(tsr, contexts[i], THREADED, &results);
    mode.was_changed |= float_mode() != before;
    fesetenv(FE_DFL_ENV);
    expect_same(&results, &usual);
    tsr->context_release(contexts[i]);
  }
  cr_expect(!mode.was_changed);
}

Test(settings, unmasked_traps_never_fire) { expect_mode_to_be_set_aside(trap_everything); }
Test(settings, flush_to_zero_changes_no_result) { expect_mode_to_be_set_aside(flush_to_zero); }
Test(settings, rounding_upward_changes_no_result) { expect_mode_to_be_set_aside(round_upward); }

Test(settings, a_locale_with_a_decimal_comma_changes_no_result) {
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, SMALL);
  setenv("LOCPATH", LOCALE_FOLDER, 1);
  cr_assert(setlocale(LC_ALL, "tr_TR") != NULL);
  expect_usual_results(tsr, SMALL, &usual);
  char text[8];
  snprintf(text, sizeof(text), "%.1f", 1.5);
  cr_expect_str_eq(text, "1,5");
}

typedef struct Process {
  void (*handlers[NSIG])(int);
  bool blocked[NSIG];
  cpu_set_t cores;
  char folder[256];
  long variables;
  long files;
  long file_mask;
} Process;

static void describe(Process* process) {
  memset(process, 0, sizeof(*process));
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0) process->handlers[number] = action.sa_handler;
    process->blocked[number] = sigismember(&mask, number) == 1;
  }
  sched_getaffinity(0, sizeof(process->cores), &process->cores);
  cr_assert(getcwd(process->folder, sizeof(process->folder)) != NULL);
  while (environ[process->variables] != NULL) ++process->variables;
  process->files = count_entries("/proc/self/fd");
  umask(process->file_mask = umask(0));
}

Test(settings, nothing_is_printed_and_the_process_is_left_as_it_was) {
  const int output = memfd_create("output", 0);
  const int error_output = dup(STDERR_FILENO);
  cr_assert(chdir(scratch_folder) == 0 && dup2(output, STDOUT_FILENO) >= 0);
  Process before;
  Process after;
  describe(&before);

  dup2(output, STDERR_FILENO);
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, THREADED);
  tsr_context* context = busiest_context(tsr);
  Results results;
  run_all(tsr, context, THREADED, &results);
  fflush(NULL);
  dup2(error_output, STDERR_FILENO);

  describe(&after);
  tsr->context_release(context);
  expect_same(&results, &usual);
  cr_expect(lseek(output, 0, SEEK_END) == 0 && count_entries(".") == 0);
  cr_expect_arr_eq(&after, &before, sizeof(Process));
}
