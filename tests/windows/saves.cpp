#include "host.h"

#include <sddl.h>

#include <algorithm>
#include <thread>

#include "platform/platform.h"

using namespace test;

TestSuite(saves, HOST_SUITE);

namespace {

void save_archive(const char* path, int64_t count, uint32_t flags = 0) {
  const Tensor x = ramp(count);
  const std::array<const tsr_tensor*, 2> members{x.get(), x.get()};
  must(api().save_npz(nullptr, path, 2, std::array{"a", "b"}.data(), 2, members.data(), flags));
}

tsr_npz* open_archive(const char* path) {
  tsr_npz* archive = nullptr;
  must(api().npz_open(nullptr, path, &archive));
  return archive;
}

Tensor member_of(const tsr_npz* archive, const char* name) {
  tsr_tensor* x = nullptr;
  must(api().npz_load(nullptr, archive, name, &x));
  return Tensor(x);
}

std::wstring access_list_of(const wchar_t* path) {
  alignas(DWORD) std::array<char, 4096> descriptor{};
  DWORD bytes = 0;
  wchar_t* text = nullptr;
  cr_assert(GetFileSecurityW(path, DACL_SECURITY_INFORMATION, descriptor.data(), descriptor.size(),
                             &bytes));
  cr_assert(ConvertSecurityDescriptorToStringSecurityDescriptorW(
      descriptor.data(), SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &text, nullptr));
  std::wstring list = text;
  LocalFree(text);
  return list;
}

// A context that calls `report` during a long save, and cancels it if that returns true.
template <class Report>
tsr_context* watched_by(const Report& report) {
  tsr_context* context = nullptr;
  const tsr_progress call = [](void* state, double) -> int32_t {
    return (*static_cast<const Report*>(state))();
  };
  must(api().context_watch(nullptr, call, const_cast<Report*>(&report), &context));
  return context;
}

tsr_error* save_slowly(const char* path, tsr_context* context) {
  const Tensor x = ramp(2'000'000);
  const tsr_tensor* member = x.get();
  const char* name = "x";
  return api().save_npz(context, path, 1, &name, 1, &member, TSR_COMPRESS);
}

void expect_only(const wchar_t* name) {
  const Names names = names_in(L".");
  cr_expect(names == Names{name}, "%zu files, from %ls", names.size(),
            names.empty() ? L"" : names[0].c_str());
}

}  // namespace

Test(saves, an_open_archive_may_be_replaced_and_keeps_its_contents) {
  save_archive("x", 1000);
  tsr_npz* archive = open_archive("x");
  save_archive("x", 7);
  cr_expect(is_ramp(member_of(archive, "b"), 1000));
  api().npz_release(archive);
  archive = open_archive("x");
  cr_expect(is_ramp(member_of(archive, "b"), 7));
  api().npz_release(archive);
  expect_only(L"x");
}

Test(saves, an_open_archive_keeps_nobody_from_writing_renaming_or_deleting_it) {
  save_archive("x", 1000);
  const tsr_npz* archive = open_archive("x");
  open_file(L"x", GENERIC_READ | GENERIC_WRITE);
  cr_expect(MoveFileW(L"x", L"y"));
  cr_expect(DeleteFileW(L"y"));
  cr_expect(is_ramp(member_of(archive, "a"), 1000));
}

Test(saves, threads_may_read_one_archive_at_once) {
  for (const uint32_t flags : {0U, uint32_t{TSR_COMPRESS}}) {
    save_archive("x", 100'000, flags);
    const tsr_npz* archive = open_archive("x");
    std::vector<std::jthread> threads;
    for (const char* name : {"a", "b", "a", "b"}) {
      threads.emplace_back([=] {
        for (int i = 0; i < 20; ++i) cr_expect(is_ramp(member_of(archive, name), 100'000));
      });
    }
  }
}

Test(saves, no_handle_is_inherited_and_nobody_can_read_a_draft) {
  save_archive("x", 1);
  const std::vector<HANDLE> before = open_handles();
  open_archive("x");
  int new_handles = 0;
  const auto look = [&] {
    for (HANDLE handle : open_handles()) {
      if (std::ranges::count(before, handle) != 0) continue;
      DWORD flags = 0;
      GetHandleInformation(handle, &flags);
      cr_expect_eq(flags & HANDLE_FLAG_INHERIT, 0U);
      ++new_handles;
    }
    const std::wstring draft = names_in(L".").front();
    cr_expect(draft.starts_with(L".libtensor-"));
    cr_expect_eq(
        CreateFileW(draft.c_str(), GENERIC_READ, kShareAll, nullptr, OPEN_EXISTING, 0, nullptr),
        INVALID_HANDLE_VALUE);
    return true;
  };
  cr_expect_eq(api().error_status(save_slowly("x", watched_by(look))), TSR_CANCELLED);
  cr_expect_geq(new_handles, 3);
}

Test(saves, a_cancelled_one_leaves_the_old_file_and_no_other) {
  write_file(L"x", "old");
  const auto cancel = [] { return true; };
  for (const char* path : {"x", "new"}) {
    cr_expect_eq(api().error_status(save_slowly(path, watched_by(cancel))), TSR_CANCELLED);
  }
  cr_expect(read_file(L"x") == "old");
  expect_only(L"x");
}

Test(saves, a_change_of_the_current_folder_does_not_divert_one) {
  cr_assert(CreateDirectoryW(L"a", nullptr) && SetCurrentDirectoryW(L"a"));
  bool has_moved = false;
  const auto move = [&] {
    if (!std::exchange(has_moved, true)) SetCurrentDirectoryW(L"..");
    return false;
  };
  must(save_slowly("x", watched_by(move)));
  cr_assert(has_moved);
  cr_expect(names_in(L"a") == Names{L"x"});
  expect_only(L"a");
}

Test(saves, a_read_only_file_is_refused) {
  write_file(L"x", "old");
  cr_assert(SetFileAttributesW(L"x", FILE_ATTRIBUTE_READONLY));
  EXPECT_FAILURE(save("x", 1), "read-only");
  cr_expect(read_file(L"x") == "old");
  expect_only(L"x");
  SetFileAttributesW(L"x", FILE_ATTRIBUTE_NORMAL);
}

Test(saves, a_file_that_stays_in_use_is_refused) {
  write_file(L"x", "old");
  // As the C library opens one.
  const Handle reader = open_file(L"x", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE);
  EXPECT_FAILURE(save("x", 1), "cannot put the new file in place: The file is in use");
  cr_expect(read_file(L"x") == "old");
  expect_only(L"x");
}

Test(saves, a_mapped_file_is_replaced_or_refused_but_never_changed) {
  write_file(L"x", "old");
  const Handle mapping = checked(CreateFileMappingW(open_file(L"x", GENERIC_READ).get(), nullptr,
                                                    PAGE_READONLY, 0, 0, nullptr));
  const auto* view = static_cast<const char*>(MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0));
  if (tsr_error* error = save("x", 1)) {
    EXPECT_FAILURE(error, "in use");
    cr_expect(read_file(L"x") == "old");
  } else {
    cr_expect(is_ramp(load("x"), 1));
  }
  cr_expect_str_eq(view, "old");
  expect_only(L"x");
}

// It lets go only after the draft has been written.
Test(saves, a_scanner_that_holds_the_file_for_a_moment_is_waited_for) {
  write_file(L"x", "old");
  Handle scanned = open_file(L"x", GENERIC_READ, FILE_SHARE_READ);
  const std::jthread scanner([&] {
    cr_expect(comes_true([] {
      const std::wstring draft = names_in(L".").front();
      WIN32_FILE_ATTRIBUTE_DATA found{};
      return draft != L"x" &&
             GetFileAttributesExW(draft.c_str(), GetFileExInfoStandard, &found) != 0 &&
             found.nFileSizeLow > 0;
    }));
    Sleep(50);
    scanned.reset();
  });
  must(save("x", 5));
  cr_expect(is_ramp(load("x"), 5));
  expect_only(L"x");
}

Test(saves, of_one_file_by_several_threads_leave_one_of_them_whole) {
  must(save("x", 1000));
  std::vector<std::jthread> threads;
  for (const int count : {1000, 2000, 3000}) {
    threads.emplace_back([=] {
      for (int round = 0; round < 30; ++round) must(save("x", count));
    });
  }
  threads.clear();
  const Tensor x = load("x");
  cr_expect(is_ramp(x, 1000) || is_ramp(x, 2000) || is_ramp(x, 3000));
  expect_only(L"x");
}

Test(saves, other_hard_links_keep_the_old_contents) {
  write_file(L"x", "old");
  cr_assert(CreateHardLinkW(L"y", L"x", nullptr));
  must(save("x", 5));
  cr_expect(is_ramp(load("x"), 5) && read_file(L"y") == "old");
}

Test(saves, the_name_keeps_its_case) {
  write_file(L"Model.npy", "old");
  must(save("MODEL.NPY", 5));
  expect_only(L"Model.npy");
}

// The steps of a save whose file cannot be replaced.
Test(saves, a_draft_without_a_name_can_be_copied_into_a_file) {
  namespace platform = tensor::platform;
  write_file(L"x", "the old contents");
  {
    const platform::PathEnd destination("x");
    const platform::File elsewhere = platform::File::temporary_folder();
    platform::TemporaryFile draft;
    for (const platform::File* folder : {&elsewhere, &destination.folder}) {
      cr_expect(folder->free_bytes() > 0 && folder->free_bytes() < INT64_MAX);
      cr_assert_not(draft.create(*folder, platform::TemporaryFile::Readers::owner).has_value());
      draft.remove_name();
    }
    const auto bytes_of = [](std::string_view text) { return std::as_bytes(std::span(text)); };
    cr_assert(draft.file.write_some(bytes_of("few ")) == 4U);
    draft.file.write_at(0, bytes_of("n"));
    cr_assert(draft.file.write_some(bytes_of("one")) == 3U);

    std::array<std::byte, 7> contents{};
    cr_assert_not(draft.file.read_at(1, contents));
    cr_assert(draft.file.read_at(0, contents));
    const platform::File target = destination.open_for_writing();
    target.reserve(contents.size());
    cr_expect_eq(target.status().size, 16);
    target.write_at(0, contents);
    target.set_size(contents.size());
    target.sync();
  }
  cr_expect(read_file(L"x") == "new one");
  expect_only(L"x");
}

// In these, a hard link shows that the file was replaced, and not written over.

Test(saves, the_access_control_list_is_kept) {
  write_file(L"x", "old");
  const std::wstring usual = access_list_of(L"x");
  void* descriptor = nullptr;
  cr_assert(ConvertStringSecurityDescriptorToSecurityDescriptorW(
      L"D:P(A;;FA;;;WD)", SDDL_REVISION_1, &descriptor, nullptr));
  cr_assert(SetFileSecurityW(L"x", DACL_SECURITY_INFORMATION, descriptor));
  const std::wstring special = access_list_of(L"x");
  cr_assert(special != usual && CreateHardLinkW(L"y", L"x", nullptr));
  must(save("x", 5));
  cr_expect(access_list_of(L"x") == special, "%ls", access_list_of(L"x").c_str());
  cr_expect(read_file(L"y") == "old");
}

Test(saves, attributes_are_kept) {
  constexpr DWORD kAttributes = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
  write_file(L"x", "old");
  cr_assert(SetFileAttributesW(L"x", kAttributes) && CreateHardLinkW(L"y", L"x", nullptr));
  if ((GetFileAttributesW(L"x") & kAttributes) != kAttributes) cr_skip_test("none can be set here");
  must(save("x", 5));
  cr_expect_eq(GetFileAttributesW(L"x") & kAttributes, kAttributes);
  cr_expect(read_file(L"y") == "old");
}

Test(saves, named_streams_are_kept) {
  DWORD features = 0;
  cr_assert(GetVolumeInformationW(nullptr, nullptr, 0, nullptr, nullptr, &features, nullptr, 0));
  if ((features & FILE_NAMED_STREAMS) == 0) cr_skip_test("this file system has none");
  const std::string note(10'000, 'n');
  write_file(L"old", "old");
  write_file(L"old:note", note);
  cr_assert(CreateHardLinkW(L"y", L"old", nullptr));
  must(save("old", 5));
  cr_expect(read_file(L"old:note") == note && read_file(L"y") == "old");
}

Test(saves, a_symbolic_links_target_is_created_and_then_replaced) {
  const auto is_link = [](const wchar_t* path) {
    const DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES &&
           (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
  };
  cr_assert(CreateDirectoryW(L"a", nullptr));
  CreateSymbolicLinkW(L"a\\link", L"..\\x", SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE);
  if (!is_link(L"a\\link")) cr_skip_test("none can be made here");
  for (const int count : {3, 5}) {
    must(save("a/link", count));
    cr_expect(is_link(L"a\\link") && is_ramp(load("x"), count));
  }
}

// What comes before the archive is a hole, where the file system has them.
Test(saves, a_member_beyond_4_gibibytes_is_found) {
  save_archive("small", 1000);
  const std::string archive = read_file(L"small");
  write_file(L"x", "");
  const Handle file = open_file(L"x", GENERIC_READ | GENERIC_WRITE);
  DWORD count = 0;
  DeviceIoControl(file.get(), FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &count, nullptr);
  cr_assert(SetFilePointerEx(file.get(), {.QuadPart = int64_t{5} << 30}, nullptr, FILE_BEGIN));
  cr_assert(WriteFile(file.get(), archive.data(), archive.size(), &count, nullptr));
  tsr_npz* opened = open_archive("x");
  cr_expect(is_ramp(member_of(opened, "b"), 1000));
  api().npz_release(opened);
}
