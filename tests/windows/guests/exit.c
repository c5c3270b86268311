/* exit WITNESS idle|busy: exits with status 42 while the plugin's workers live. */
#include <string.h>

#include "plugin.h"

static UsePlugin use;
static HANDLE has_worked;

static DWORD WINAPI keep_busy(void* unused) {
  (void)unused;
  while (use(NULL)) SetEvent(has_worked);
  ExitProcess(1);
}

int main(int count, char** arguments) {
  use = (UsePlugin)(void (*)(void))GetProcAddress(LoadLibraryW(PLUGIN_FILE), "use");
  if (count != 3 || use == NULL || !use(arguments[1])) return 1;
  if (strcmp(arguments[2], "busy") == 0) {
    has_worked = CreateEventW(NULL, FALSE, FALSE, NULL);
    CreateThread(NULL, 0, keep_busy, NULL, 0, NULL);
    for (int round = 0; round < 10; ++round) WaitForSingleObject(has_worked, INFINITE);
  }
  Sleep(20);
  return 42;
}
