// An unwinder built for a glibc before 2.35 finds its tables with dl_iterate_phdr, under a lock
// that a fork could catch held. Where such an unwinder is linked into the shared library, the
// linker sends it here instead. Our exceptions pass through no other library's frames.

#include <link.h>

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

[[gnu::visibility("hidden")]] extern const Elf64_Ehdr __ehdr_start;

int __wrap_dl_iterate_phdr(int (*visit)(dl_phdr_info*, size_t, void*), void* argument) {
  dl_phdr_info self{};
  self.dlpi_addr = reinterpret_cast<Elf64_Addr>(&__ehdr_start);
  self.dlpi_name = "";
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  self.dlpi_phdr = reinterpret_cast<const Elf64_Phdr*>(self.dlpi_addr + __ehdr_start.e_phoff);
  self.dlpi_phnum = __ehdr_start.e_phnum;
  // Without the later fields the unwinder leaves its cache alone, which only that lock protects.
  return visit(&self, offsetof(dl_phdr_info, dlpi_adds), argument);
}
}
// NOLINTEND(bugprone-reserved-identifier)
