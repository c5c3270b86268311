/* All that the workloads ask of the system. Windows has its own in tests/windows. */
#pragma once

#include <stdbool.h>

/* Where the workloads write their files. */
enum { SCRATCH_FOLDER_BYTES = 128 };
extern char scratch_folder[SCRATCH_FOLDER_BYTES];
bool open_scratch_folder(void);
void remove_scratch_folder(void);

/* Shared with no other living thread. */
int thread_number(void);

void write_text(const char* path, const char* text);
