#include "support/system.h"

#include <criterion/criterion.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace test {

const char* const kDevice = "/dev/zero";

GuardedPages::GuardedPages(int64_t bytes) : bytes_(bytes) {
  void* pages = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  cr_assert(pages != MAP_FAILED);
  data_ = static_cast<std::byte*>(pages);
}

GuardedPages::~GuardedPages() { munmap(data_, bytes_); }

std::byte* GuardedPages::open(int64_t offset, int64_t bytes) const {
  const int64_t lead = offset % page_size();
  cr_assert_eq(mprotect(data_ + offset - lead, lead + bytes, PROT_READ | PROT_WRITE), 0);
  return data_ + offset;
}

int64_t page_size() { return sysconf(_SC_PAGESIZE); }

bool is_mapped(void* page) { return msync(page, 1, MS_ASYNC) == 0; }

bool holds_after_fork(const std::function<bool()>& condition) {
  const pid_t child = fork();
  if (child == 0) _exit(condition() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace test
