#include "apart.h"

#include <stdio.h>
#include <windows.h>

Ending run_apart(const char* name, double seconds) {
  /* The child inherits this, and so a crash ends it rather than waits in a dialogue. */
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);

  static wchar_t program[32768];
  wchar_t command[512];
  GetModuleFileNameW(NULL, program, ARRAYSIZE(program));
  swprintf(command, ARRAYSIZE(command), L"test %hs %hs", HERE_OPTION, name);
  STARTUPINFOW startup = {.cb = sizeof(startup),
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(program, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
    give_up("cannot start a process");
  }

  const DWORD limit = seconds > 0 ? (DWORD)(1000 * seconds) : INFINITE;
  const bool timed_out = WaitForSingleObject(child.hProcess, limit) == WAIT_TIMEOUT;
  if (timed_out) TerminateProcess(child.hProcess, 1);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return (Ending){timed_out, status};
}
