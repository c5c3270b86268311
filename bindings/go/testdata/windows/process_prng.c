/* Go's runtime takes its random bytes from bcryptprimitives.dll, which Debian 12's Wine lacks. */
#include <windows.h>
/* After windows.h, whose types it uses. */
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T count) {
  return RtlGenRandom(bytes, (ULONG)count);
}
