// Keeps libstdc++'s own needs for throwing from harming the host.

#include <cstddef>  // for __GLIBCXX__

#if defined(__GLIBCXX__)

// It keeps each thread's exception state in thread-local storage. If dlopen brought it in, glibc
// takes that storage from malloc at the thread's first throw, and ends the process if malloc fails,
// which is just when we throw.
//
// A TLS descriptor for any of its thread-local variables makes the loader try to put all of them in
// the room that every thread has spare. The code below never runs: it is there for its relocation.
// Unlike the initial-exec model, it cannot make dlopen fail. On Arm64, libstdc++ uses descriptors
// itself.
#if defined(__x86_64__)
asm(R"(
  .pushsection .text.exception_state, "axR", @progbits
  leaq _ZSt15__once_callable@tlsdesc(%rip), %rax
  call *_ZSt15__once_callable@tlscall(%rax)
  .popsection
)");
#endif

// It also sets 72 kB aside when it is loaded, and never frees them. Being hidden, this is null
// unless libstdc++ is linked into us, and so goes when we do.
[[gnu::weak, gnu::visibility("hidden")]] void free_exception_reserve() asm(
    "_ZN9__gnu_cxx9__freeresEv");

namespace {

[[gnu::destructor]] void leave_no_reserve() {
  if (free_exception_reserve != nullptr) free_exception_reserve();
}

}  // namespace

#endif
