#include <sys/wait.h>
#include <unistd.h>

#include "runtime/workers.h"

using namespace test;

Test(fork, a_child_forked_during_a_call_gets_workers_of_its_own, .timeout = 120) {
#ifdef UNDER_QEMU
  cr_skip_test("QEMU aborts when such a child starts a thread");
#endif
  Context context = context_with({.threads = 2});
  std::atomic<int> waiting = 0;
  std::atomic<bool> forked = false;
  std::thread caller([&] {
    on_every_worker(context, [&] {
      for (++waiting; !forked;) std::this_thread::yield();
    });
  });
  while (waiting < 2) std::this_thread::yield();

  const pid_t child = fork();
  if (child == 0) {
    on_every_worker(context, [] {});
    const bool passed = covers_every_item(context, 1000);
    context = Context();
    _exit(passed ? 0 : 1);
  }
  forked = true;
  caller.join();
  int status = -1;
  waitpid(child, &status, 0);
  cr_assert_eq(status, 0);
}
