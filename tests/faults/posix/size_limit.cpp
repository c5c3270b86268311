#include <sys/resource.h>

#include <csignal>

#include "faults/call.h"
#include "faults/isolation.h"

using namespace test;

// For all the runs of one example, under the sanitizers.
constexpr int kSeconds = 30;

// Here it is the kernel that refuses, and raises a signal that would end the process.
Test(shortages, a_save_survives_a_size_limit_at_any_byte) {
  const Folder folder;
  Cases::run(kSeconds, [&](Cases& cases) {
    std::signal(SIGXFSZ, SIG_DFL);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    for (Example example : only(variants(kSmall), {"save_"})) {
      if (Example::Argument* names = example.find("names")) names->word = "x;y";
      if (!cases.enter(example.text())) continue;
      Call call(example, Context(), folder);
      const uint64_t arguments = call.digest_of_arguments();
      rlimit limit{0, usual.rlim_max};
      for (;; ++limit.rlim_cur) {
        setrlimit(RLIMIT_FSIZE, &limit);
        call.run();
        setrlimit(RLIMIT_FSIZE, &usual);
        if (!call.message().ends_with("File too large")) break;
        cases.expect(call.digest_of_arguments() == arguments, "a file changed");
      }
      cases.expect(call.status() == TSR_OK ? read_file(folder / "old").size() == limit.rlim_cur
                                           : limit.rlim_cur == 0 && call.status() != TSR_IO_FAILED,
                   "it did not fail at every byte", call.message());
    }
  });
}
