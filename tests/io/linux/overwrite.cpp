// Files that cannot be replaced by name. Each test is a process of its own, with its own mounts.

#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "io/formats.h"
#include "support/counting_allocator.h"

using namespace test;

namespace {

void keep_mounts_private() {
  if (unshare(CLONE_NEWNS) != 0 ||
      mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
    cr_skip_test("this process may not mount");
  }
}

// A folder on a file system of its own.
struct Disk : Folder {
  explicit Disk(const char* size) {
    cr_assert_eq(mount("tmpfs", path().c_str(), "tmpfs", 0, size), 0);
  }
  ~Disk() { umount2(path().c_str(), MNT_DETACH); }
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;

  void make_read_only() const {
    cr_assert_eq(mount(nullptr, path().c_str(), nullptr, MS_REMOUNT | MS_RDONLY, nullptr), 0);
  }
};

// One file of the outside, as a container sees it.
struct Container {
  explicit Container(const char* outer_size = "size=4m", const char* inner_size = "size=4m")
      : outside(outer_size), inside(inner_size) {
    write_file(source, "old");
    write_file(path, "");
    cr_assert_eq(mount(source.c_str(), path.c_str(), nullptr, MS_BIND, nullptr), 0);
  }

  void expect_untouched() const {
    cr_assert(read_file(source) == "old" && inside.names() == Names{"x"});
  }

  Disk outside;
  Disk inside;
  std::string source = outside / "x";
  std::string path = inside / "x";
};

// A change of user makes a process untraceable, and the leak checker traces it.
bool become(uid_t user) { return seteuid(user) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0; }

constexpr uid_t kNobody = 65534;

// While it lives, root acts as a user who owns nothing.
struct Nobody {
  Nobody() { cr_assert(become(kNobody)); }
  ~Nobody() { cr_expect(become(0)); }
  Nobody(const Nobody&) = delete;
  Nobody& operator=(const Nobody&) = delete;
};

void require_root() {
  if (!become(kNobody) || !become(0)) cr_skip_test("only root can act as another user");
}

}  // namespace

Test(overwrite, a_mount_point_grows_and_shrinks_in_every_format, .init = keep_mounts_private) {
  const Container container;
  for (const Format& format : kFormats) {
    for (const Tensor& x : {large_matrix(), small_matrix()}) {
      ok(format.save(nullptr, container.path.c_str(), x));
      cr_assert(read_file(container.source) == format.bytes_for(x), "%s", format.name);
    }
  }
  cr_assert(container.inside.names() == Names{"x"});
}

Test(overwrite, its_folder_may_be_small_or_read_only_and_so_may_tmp, .init = keep_mounts_private) {
  const Container container("size=4m", "size=64k");
  const Tensor x = large_matrix();
  const std::string expected = kFormats[3].bytes_for(x);
  const auto expect_saved = [&](const std::string& path) {
    write_file(path, "old");
    ok(kFormats[3].save(nullptr, path.c_str(), x));
    cr_assert(read_file(path) == expected);
  };
  expect_saved(container.path);
  container.inside.make_read_only();
  expect_saved(container.path);

  cr_assert_eq(chdir(container.inside.path().c_str()), 0);
  cr_assert_eq(mount("tmpfs", P_tmpdir, "tmpfs", MS_RDONLY, nullptr), 0);
  expect_saved("x");
  umount2(P_tmpdir, MNT_DETACH);
}

Test(overwrite, a_full_disk_or_a_size_limit_leaves_the_old_contents, .init = keep_mounts_private) {
  const Container container("size=128k");
  for (const Format& format : kFormats) {
    refused(format.save(nullptr, container.path.c_str(), large_matrix()), TSR_IO_FAILED, "write");
    container.expect_untouched();
  }
  const rlimit limit{100, 100};
  cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
  refused(save(container.path, small_matrix()), TSR_IO_FAILED, "too large");
  container.expect_untouched();
}

Test(overwrite, running_out_of_memory_leaves_the_old_contents, .init = keep_mounts_private) {
  const Container container;
  CountingAllocator allocator;
  const Context context = allocator.context();
  const auto call = [&] { return tsr_save_npy(context, container.path.c_str(), large_matrix()); };
  cr_assert_gt(allocator.fail_each_allocation(call, [&] { container.expect_untouched(); }), 0);
  expect_same(load(container.source), large_matrix());
}

Test(overwrite, a_writable_file_is_saved_in_a_closed_or_sticky_folder, .init = require_root) {
  for (const mode_t mode : {0755, 01777}) {
    const Folder folder;
    write_file(folder / "x", "old");
    cr_assert(chmod(folder.path().c_str(), mode) == 0 && chmod((folder / "x").c_str(), 0666) == 0);
    const Nobody nobody;
    ok(save(folder / "x", small_matrix()));
    expect_same(load(folder / "x"), small_matrix());
    cr_assert(folder.names() == Names{"x"});
  }
}

Test(overwrite, an_attribute_that_the_process_may_not_set_is_kept, .init = require_root) {
  const Folder folder;
  const std::string path = folder / "x";
  write_file(path, "old");
  if (setxattr(path.c_str(), "security.label", "a", 1, 0) != 0) {
    cr_skip_test("the file system has no security attributes");
  }
  cr_assert(chmod(folder.path().c_str(), 0777) == 0 && chmod(path.c_str(), 0666) == 0);
  const Nobody nobody;
  ok(save(path, small_matrix()));
  expect_same(load(path), small_matrix());
  cr_assert(getxattr(path.c_str(), "security.label", nullptr, 0) == 1 &&
            count(folder.names()) == 1);
}
