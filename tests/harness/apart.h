#pragma once

/* Gives a test a process of its own. The folder for each system implements run_apart. */

#include <stdbool.h>

typedef struct {
  bool timed_out;
  unsigned status; /* the exit status; after a crash, the exception's code or 256 plus the signal */
} Ending;

/* Has a new process call run_here(name), and waits for it: with 0 seconds, for as long as it takes.
 * If that process must start afresh, it is given `name` after this option. */
#define HERE_OPTION "--here"
Ending run_apart(const char* name, double seconds);

__attribute__((noreturn)) void run_here(const char* name);

/* Ends a program that cannot run its tests. */
__attribute__((noreturn)) void give_up(const char* cause);
