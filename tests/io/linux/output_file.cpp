// Each test runs in a process of its own, so it may change limits, signals and the umask.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <thread>

#include "io/files.h"
#include "io/linux/descriptors.h"
#include "support/counting_allocator.h"
#include "support/samples.h"

using namespace test;

namespace {

Tensor small() { return vector_of<int32_t>({1, 2, 3}); }

// Written in pieces, and by default more than a pipe holds.
Tensor large(int64_t rows = 200'000) {
  const Shape shape{rows, 3};
  return make(tsr_broadcast_to, small(), 2, shape.data());
}

struct stat status_of(const std::string& path) {
  struct stat status {};
  cr_assert_eq(lstat(path.c_str(), &status), 0);
  return status;
}

mode_t permissions_of(const std::string& path) { return status_of(path).st_mode & 07777; }

// A folder that holds one file.
struct OldFile {
  OldFile() { write_file(path, "old"); }
  void expect_untouched() const {
    cr_assert(read_file(path) == "old" && folder.names() == Names{"x.npy"});
  }

  Folder folder;
  std::string path = folder / "x.npy";
};

// A named pipe with its reading end open.
struct Pipe {
  Pipe() {
    cr_assert_eq(mkfifo(path.c_str(), 0600), 0);
    reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  }
  void wait_for_data() const {
    pollfd wanted{reader, POLLIN, 0};
    poll(&wanted, 1, -1);
  }

  Folder folder;
  std::string path = folder / "pipe";
  int reader;
};

tsr_error* save_under_size_limit(const std::string& path, const tsr_tensor* x) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit limit{1'000'000, before.rlim_max};
  cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
  tsr_error* error = save(path, x);
  setrlimit(RLIMIT_FSIZE, &before);
  return error;
}

bool is_blocked(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, signal) == 1;
}

}  // namespace

Test(output_file, a_save_replaces_the_file_and_leaves_nothing_else) {
  const OldFile old;
  ok(save(old.path, small()));
  expect_same(load(old.path), small());
  cr_assert(old.folder.names() == Names{"x.npy"});
}

Test(output_file, a_failure_half_way_leaves_the_old_file_and_the_host_alive) {
  std::signal(SIGXFSZ, SIG_DFL);
  const OldFile old;
  for (const Tensor& x : {large(), zeros(TSR_INT8, {2'000'000})}) {
    refused(save_under_size_limit(old.path, x), TSR_IO_FAILED, "cannot write: File too large");
    refused(save_under_size_limit(old.folder / "new.npy", x), TSR_IO_FAILED, "new.npy");
    old.expect_untouched();
  }
  cr_assert(!is_blocked(SIGXFSZ) && !is_blocked(SIGPIPE));
}

Test(output_file, an_archive_that_fails_midway_keeps_the_old_file) {
  const OldFile old;
  const rlimit limit{300'000, 300'000};
  cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
  const Tensor x = Samples(2).values(TSR_FLOAT64, {100'000});
  const char* name = "x";
  const tsr_tensor* handle = x;
  for (const uint32_t flags : {0U, uint32_t{TSR_COMPRESS}}) {
    refused(tsr_save_npz(nullptr, old.path.c_str(), 1, &name, 1, &handle, flags), TSR_IO_FAILED,
            "too large");
    old.expect_untouched();
  }
}

Test(output_file, a_signal_that_the_host_had_pending_stays_pending) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  raise(SIGPIPE);
  ok(save(OldFile().path, small()));
  sigpending(&signals);
  cr_assert(is_blocked(SIGPIPE) && sigismember(&signals, SIGPIPE) == 1);
}

Test(output_file, running_out_of_memory_leaves_the_old_file_and_no_descriptor) {
  const OldFile old;
  CountingAllocator allocator;
  const Context context = allocator.context();
  const auto lowest_free_descriptor = [&] {
    const int number = open(old.path.c_str(), O_RDONLY);
    close(number);
    return number;
  };
  const int before = lowest_free_descriptor();
  const auto call = [&] { return tsr_save_npy(context, old.path.c_str(), large()); };
  cr_assert_gt(allocator.fail_each_allocation(call, [&] { old.expect_untouched(); }), 0);
  cr_assert_eq(lowest_free_descriptor(), before);
}

Test(output_file, more_than_the_disk_holds_is_refused_before_writing) {
  const OldFile old;
  refused(save_under_size_limit(old.path, large(100'000'000'000'000'000)), TSR_IO_FAILED,
          "cannot write 1200000000000000128 bytes: the file system has");
  old.expect_untouched();
}

Test(output_file, a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions) {
  const OldFile old;
  chmod(old.path.c_str(), 0664);
  umask(027);
  ok(save(old.path, small()));
  ok(save(old.folder / "new.npy", small()));
  cr_assert_eq(permissions_of(old.path), 0664);
  cr_assert_eq(permissions_of(old.folder / "new.npy"), 0640);
  cr_assert_eq(umask(0), 027);
}

Test(output_file, an_old_file_keeps_its_owner) {
  const OldFile old;
  if (chown(old.path.c_str(), 1234, 5678) != 0) cr_skip_test("only root can give a file away");
  ok(save(old.path, small()));
  cr_assert(status_of(old.path).st_uid == 1234 && status_of(old.path).st_gid == 5678);
}

Test(output_file, an_old_file_keeps_its_access_control_list) {
  // A version, then (permissions << 16 | tag, id): user 1234 may write, and the group may not.
  using List = std::array<uint32_t, 11>;
  const List list{2, 0x60001, ~0U, 0x60002, 1234, 0x00004, ~0U, 0x60010, ~0U, 0x00020, ~0U};
  const char* attribute = "system.posix_acl_access";
  const OldFile old;
  if (setxattr(old.path.c_str(), attribute, list.data(), sizeof(list), 0) != 0) {
    cr_skip_test("the file system has no access control lists");
  }
  ok(save(old.path, small()));
  List kept{};
  getxattr(old.path.c_str(), attribute, kept.data(), sizeof(kept));
  cr_assert(kept == list);

  // One that had none does not gain the folder's default.
  cr_assert_eq(removexattr(old.path.c_str(), attribute), 0);
  cr_assert_eq(
      setxattr(old.folder.path().c_str(), "system.posix_acl_default", list.data(), sizeof(list), 0),
      0);
  ok(save(old.path, small()));
  cr_assert_lt(getxattr(old.path.c_str(), attribute, nullptr, 0), 0);
}

Test(output_file, an_old_file_keeps_its_extended_attributes) {
  const OldFile old;
  const std::array<std::pair<const char*, std::string>, 3> attributes{
      {{"user.origin", std::string("a\0b", 3)},
       {"user.empty", ""},
       {"user.long", std::string(900, 'x')}}};
  for (const auto& [name, value] : attributes) {
    if (setxattr(old.path.c_str(), name, value.data(), value.size(), 0) != 0) {
      cr_skip_test("the file system has no extended attributes");
    }
  }
  const ino_t before = status_of(old.path).st_ino;
  CountingAllocator allocator;
  const Context context = allocator.context();
  const auto call = [&] { return tsr_save_npy(context, old.path.c_str(), small()); };
  cr_assert_gt(allocator.fail_each_allocation(call, [&] { old.expect_untouched(); }), 0);
  cr_assert_neq(status_of(old.path).st_ino, before);
  for (const auto& attribute : attributes) {
    std::string kept(1000, '?');
    kept.resize(getxattr(old.path.c_str(), attribute.first, kept.data(), kept.size()));
    cr_assert(kept == attribute.second);
  }
}

Test(output_file, a_read_only_file_is_refused) {
  const OldFile old;
  chmod(old.path.c_str(), 0444);
  refused(save(old.path, small()), TSR_IO_FAILED, "read-only");
  old.expect_untouched();
}

Test(output_file, links_are_written_through_even_to_a_file_that_does_not_exist) {
  const Folder folder;
  const Folder elsewhere;
  cr_assert_eq(symlink((elsewhere / "second").c_str(), (folder / "first").c_str()), 0);
  cr_assert_eq(symlink("x.npy", (elsewhere / "second").c_str()), 0);
  for (const Tensor& x : {zeros(TSR_INT8, {5}), small()}) {
    ok(save(folder / "first", x));
    expect_same(load(elsewhere / "x.npy"), x);
  }
  cr_assert(S_ISLNK(status_of(folder / "first").st_mode));
  cr_assert(S_ISLNK(status_of(elsewhere / "second").st_mode));
}

Test(output_file, a_bare_name_may_be_as_long_as_the_system_allows) {
  const Folder folder;
  cr_assert_eq(chdir(folder.path().c_str()), 0);
  const std::string name(NAME_MAX, 'n');
  ok(save(name, small()));
  refused(save(name + "n", small()), TSR_IO_FAILED, "too long");
  cr_assert(folder.names() == Names{name});
}

Test(output_file, paths_that_cannot_be_a_file_are_refused) {
  const Folder folder;
  cr_assert_eq(symlink("loop", (folder / "loop").c_str()), 0);
  refused(save(folder / "loop", small()), TSR_IO_FAILED, std::strerror(ELOOP));
  refused(save(folder.path(), small()), TSR_IO_FAILED, "it is a folder");
  refused(save(folder / "missing/x.npy", small()), TSR_IO_FAILED, "cannot open its folder");
  refused(save(folder / "missing/", small()), TSR_IO_FAILED, "cannot open its folder");
  refused(save("", small()), TSR_IO_FAILED, "No such file");
  cr_assert(folder.names() == Names{"loop"});
}

Test(output_file, a_file_with_no_name_is_written_in_place) {
  const std::string path = "/proc/self/fd/" + std::to_string(file_with_no_name());
  ok(save(path, small()));
  expect_same(load(path), small());
}

Test(output_file, a_pipe_gets_every_byte_despite_interruptions, .timeout = 60) {
  struct sigaction interrupt {};  // without SA_RESTART
  interrupt.sa_handler = [](int) {};
  sigaction(SIGUSR1, &interrupt, nullptr);
  const Pipe pipe;
  std::string received;
  std::thread reader([&, writer = pthread_self()] {
    std::array<char, 4096> piece;
    for (ssize_t size = 1; size > 0; received.append(piece.data(), std::max<ssize_t>(size, 0))) {
      pipe.wait_for_data();
      pthread_kill(writer, SIGUSR1);
      size = read(pipe.reader, piece.data(), piece.size());
    }
  });
  tsr_error* error = save(pipe.path, large());
  reader.join();
  ok(error);
  cr_assert(received.substr(128) == raw_elements(large()));
  cr_assert(S_ISFIFO(status_of(pipe.path).st_mode));
}

Test(output_file, a_pipe_that_loses_its_reader_is_an_error_and_no_signal, .timeout = 60) {
  std::signal(SIGPIPE, SIG_DFL);
  const Pipe pipe;
  std::thread reader([&] {
    pipe.wait_for_data();
    close(pipe.reader);
  });
  tsr_error* error = save(pipe.path, large());
  reader.join();
  refused(error, TSR_IO_FAILED, "Broken pipe");
  refused(save(pipe.path, small()), TSR_IO_FAILED, "a pipe that nothing is reading");
}
