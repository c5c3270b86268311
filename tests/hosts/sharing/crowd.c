#include "crowd.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Member {
  pthread_t thread;
  pthread_barrier_t* line;
  tsr_task task;
  void* argument;
  int32_t index;
} Member;

static _Thread_local pthread_barrier_t* own_line;

void line_up(void) { pthread_barrier_wait(own_line); }

static void* take_part(void* argument) {
  const Member* member = argument;
  own_line = member->line;
  line_up();
  member->task(member->argument, member->index);
  return NULL;
}

void run_together(void* state, int32_t count, tsr_task task, void* argument) {
  (void)state;
  Member members[CROWD];
  pthread_barrier_t line;
  REQUIRE(count <= CROWD && pthread_barrier_init(&line, NULL, count) == 0);
  for (int32_t i = 0; i < count; ++i) {
    members[i] = (Member){.line = &line, .task = task, .argument = argument, .index = i};
    REQUIRE(pthread_create(&members[i].thread, NULL, take_part, &members[i]) == 0);
  }
  for (int32_t i = 0; i < count; ++i) pthread_join(members[i].thread, NULL);
  pthread_barrier_destroy(&line);
}

void require(bool holds, const char* file, int line, const char* condition) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  _Exit(EXIT_FAILURE);
}

void require_same(const Family* family, const Outcome* got, const Outcome* usual) {
  if (is_same(got, usual)) return;
  fprintf(stderr, "%s: %s\n", family->name, difference(got, usual));
  _Exit(EXIT_FAILURE);
}
