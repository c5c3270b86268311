// libstdc++ keeps each thread's exception state in thread-local storage. If dlopen brought it in,
// glibc takes that storage from malloc at the thread's first throw, and ends the process if malloc
// fails, which is just when we throw.
//
// A TLS descriptor for any of libstdc++'s thread-local variables makes the loader try to put all of
// them in the room that every thread has spare. The code below never runs: it is there for its
// relocation. Unlike the initial-exec model, it cannot make dlopen fail. On Arm64, libstdc++ uses
// descriptors itself.

#include <cstddef>  // for __GLIBCXX__

#if defined(__x86_64__) && defined(__GLIBCXX__)
asm(R"(
  .pushsection .text.exception_state, "axR", @progbits
  leaq _ZSt15__once_callable@tlsdesc(%rip), %rax
  call *_ZSt15__once_callable@tlscall(%rax)
  .popsection
)");
#endif
