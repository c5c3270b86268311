/* Sixteen threads that start together, and the checks that any of them may make. */
#pragma once

#include "workloads/calls.h"

enum { CROWD = 16 };

/* Runs `task(argument, i)` on thread i of `count`, and waits for them all. It is also a scheduler
 * for a context, and ignores `state`. */
void run_together(void* state, int32_t count, tsr_task task, void* argument);

/* Waits for the others that were started with this thread. */
void line_up(void);

/* Ends the program unless the condition holds. */
#define REQUIRE(condition) require(condition, __FILE__, __LINE__, #condition)
void require(bool holds, const char* file, int line, const char* condition);

void require_same(const Family* family, const Outcome* got, const Outcome* usual);
