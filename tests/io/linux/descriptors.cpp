// Saving to a file that the host has open, as its standard output may be.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "io/formats.h"
#include "io/linux/descriptors.h"

using namespace test;

namespace {

void put(int file, std::string_view text) {
  cr_assert_eq(write(file, text.data(), text.size()), std::ssize(text));
}

struct Log {
  explicit Log(int flags) : file(open(path.c_str(), O_CREAT | flags, 0600)) {}
  ~Log() { close(file); }
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  Folder folder;
  std::string path = folder / "log";
  int file;
};

}  // namespace

Test(descriptors, every_format_lands_between_what_the_host_writes) {
  const Tensor x = large_matrix();
  for (const Format& format : kFormats) {
    const std::string expected = "before" + format.bytes_for(x) + "after";
    for (const int flags : {O_WRONLY, O_WRONLY | O_APPEND}) {
      const Log log(flags);
      put(log.file, "before");
      ok(format.save(nullptr, path_of(log.file).c_str(), x));
      put(log.file, "after");
      cr_assert(read_file(log.path) == expected, "%s", format.name);
      cr_assert(log.folder.names() == Names{"log"});
    }
  }
}

Test(descriptors, every_name_of_one_leads_to_it) {
  const Log log(O_RDWR);
  const int output = dup(STDOUT_FILENO);
  cr_assert(dup2(log.file, STDOUT_FILENO) >= 0 && chdir(log.folder.path().c_str()) == 0);
  cr_assert(symlink("/dev/stdout", "link") == 0 && symlink("/dev/fd", "folder") == 0);
  const std::string process = "/proc/" + std::to_string(getpid());
  std::string expected;
  for (const std::string& path :
       Names{"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/proc/thread-self/fd/1",
             process + "/fd/1", "//dev/./fd/../fd/1", "link", "folder/1"}) {
    ok(save(path, small_matrix()));
    expected += kFormats[0].bytes_for(small_matrix());
  }
  dup2(output, STDOUT_FILENO);
  cr_assert(read_file(log.path) == expected);
}

Test(descriptors, a_file_with_no_name_keeps_what_it_held) {
  const int file = file_with_no_name();
  put(file, "before");
  ok(kFormats[1].save(nullptr, path_of(file).c_str(), small_matrix()));
  cr_assert(read_file(path_of(file)) == "before" + kFormats[1].bytes_for(small_matrix()));
  expect_same(make(kFormats[1].load, nullptr, path_of(file).c_str()), small_matrix());
}

Test(descriptors, the_file_of_another_process_is_added_to) {
  Log log(O_WRONLY);
  put(log.file, "before");
  const pid_t child = fork();
  if (child == 0) _exit(pause());
  const std::string path = "/proc/" + std::to_string(child) + "/fd/" + std::to_string(log.file);
  close(std::exchange(log.file, -1));
  tsr_error* error = save(path, small_matrix());
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  ok(error);
  cr_assert(read_file(log.path) == "before" + kFormats[0].bytes_for(small_matrix()));
}

Test(descriptors, a_failed_save_takes_back_what_it_wrote) {
  const rlimit limit{100'000, 100'000};
  cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
  for (const Format& format : kFormats) {
    const Log log(O_WRONLY);
    put(log.file, "before");
    refused(format.save(nullptr, path_of(log.file).c_str(), large_matrix()), TSR_IO_FAILED,
            "too large");
    put(log.file, "after");
    cr_assert(read_file(log.path) == "beforeafter", "%s", format.name);
  }
}

Test(descriptors, one_that_is_closed_or_only_for_reading_is_refused) {
  const Log log(O_RDONLY);
  refused(save(path_of(log.file), small_matrix()), TSR_IO_FAILED, "not open for writing");
  refused(save(path_of(999), small_matrix()), TSR_IO_FAILED, "Bad file descriptor");
  cr_assert(read_file(log.path).empty());
}

Test(descriptors, an_ordinary_file_whose_name_is_a_number_is_replaced) {
  const Folder folder;
  write_file(folder / "1", "old");
  ok(save(folder / "1", small_matrix()));
  expect_same(load(folder / "1"), small_matrix());
}
