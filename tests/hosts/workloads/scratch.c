#include "scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

char scratch_folder[SCRATCH_FOLDER_BYTES];

bool open_scratch_folder(void) {
  strcpy(scratch_folder, P_tmpdir "/tensor-XXXXXX");
  return mkdtemp(scratch_folder) != NULL;
}

static int remove_entry(const char* path, const struct stat* facts, int kind, struct FTW* place) {
  (void)facts, (void)kind, (void)place;
  return remove(path);
}

void remove_scratch_folder(void) { nftw(scratch_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }

int thread_number(void) { return syscall(SYS_gettid); }

/* Like the library, this takes nothing from malloc and is no cancellation point. */
void write_text(const char* path, const char* text) {
  int state = PTHREAD_CANCEL_ENABLE;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  if (write(file, text, strlen(text)) < 0) unlink(path);
  close(file);
  pthread_setcancelstate(state, NULL);
}
