#include <filesystem>

#include "host.h"
#include "platform/windows/wide_path.h"

using namespace test;
namespace platform = tensor::platform;

TestSuite(paths, HOST_SUITE);

namespace {

// `path` is given to the library, and `file` is where that should lead. The second save replaces.
void expect_to_lead_to(const std::string& path, const std::wstring& file) {
  for (const int count : {3, 5}) {
    must(save(path, count));
    cr_expect(is_ramp(load(path), count), "%s", path.c_str());
    cr_expect_eq(read_file(verbatim(file)).size(), size_t{128} + 4 * count, "%s", path.c_str());
  }
  cr_expect(DeleteFileW(verbatim(file).c_str()));
}

}  // namespace

Test(paths, are_utf8_whatever_the_code_page) {
  cr_assert(CreateDirectoryW(L"папка", nullptr));
  expect_to_lead_to("папка/größe-数据-🙂.npy", L"папка\\größe-数据-🙂.npy");
  cr_expect(names_in(L"папка").empty());
}

Test(paths, that_are_not_utf8_are_refused) {
  for (const char* path : {"caf\xE9.npy", "\xC0\xAF", "\xED\xA0\x80", "cut\xE6\x95"}) {
    EXPECT_FAILURE(save(path, 1), "not valid UTF-8");
    EXPECT_FAILURE(try_loading(path), "not valid UTF-8");
  }
  cr_expect(names_in(L".").empty());
}

Test(paths, may_take_any_of_the_usual_forms) {
  cr_assert(CreateDirectoryW(L"a", nullptr));
  const std::string full = utf8(std::filesystem::absolute(L"a\\x"));
  const std::string drive = full.substr(0, 2);
  for (const std::string& path :
       {std::string("a/x"), std::string(R"(.\a\\..//a/./x)"), full, full.substr(2), drive + "a/x",
        R"(\\?\)" + full, R"(\\.\)" + full, "//?/" + full}) {
    expect_to_lead_to(path, L"a\\x");
  }
}

Test(paths, may_be_longer_than_260_characters) {
  std::wstring folder = L".";
  for (int depth = 0; depth < 8; ++depth) {
    folder += L"/" + std::wstring(100, L'é');
    cr_assert(CreateDirectoryW(verbatim(folder).c_str(), nullptr));
  }
  const std::wstring file = folder + L"/" + std::wstring(255, L'x');
  expect_to_lead_to(utf8(file), file);
  expect_to_lead_to(utf8(std::filesystem::absolute(file)), file);
  cr_expect(names_in(verbatim(folder)).empty());
}

Test(paths, that_lead_nowhere_give_the_cause_and_leave_nothing) {
  EXPECT_FAILURE(try_loading("missing"), "cannot open: No such file or directory");
  EXPECT_FAILURE(save("", 1), "cannot open: No such file or directory");
  EXPECT_FAILURE(save("missing/x", 1), "cannot open its folder: No such file or directory");
  EXPECT_FAILURE(save(".", 1), "it is a folder");
  EXPECT_FAILURE(try_loading("."), "it is a folder");
  EXPECT_FAILURE(save(std::string(40'000, 'x'), 1), "too long");
  EXPECT_FAILURE(save(std::string(256, 'x'), 1), "too long");
  EXPECT_FAILURE(try_loading(std::string(256, 'x') + "/x"), "too long");
  for (const char* path : {"what?", "*", "a|b", "at 12:30.npy"}) {
    EXPECT_FAILURE(save(path, 1), "a character that Windows forbids");
  }
  failure(save("missing/", 1));
  cr_expect(names_in(L".").empty());
}

Test(paths, nul_takes_any_format_and_gives_none) {
  const Tensor x = ramp(100'000);
  const tsr_tensor* member = x.get();
  const char* name = "x";
  for (const char* path : {"NUL", "nul", R"(\\.\NUL)"}) {
    must(save(path, 100'000));
    must(api().save_npz(nullptr, path, 1, &name, 1, &member, TSR_COMPRESS));
    EXPECT_FAILURE(try_loading(path), "it is a device");
  }
  cr_expect(names_in(L".").empty());
}

// These only work on the text, and reach no server.
Test(paths, on_a_server_get_the_long_form_and_its_pipes_are_known) {
  cr_expect(platform::full_path("//server/share/a/../b") == LR"(\\?\UNC\server\share\b)");
  const auto kind = [](const char* path) {
    return platform::kind_of_path(platform::full_path(path));
  };
  cr_expect_eq(kind(R"(\\server\PIPE\x)"), platform::FileStatus::pipe);
  cr_expect_eq(kind(R"(\\pipe\share\pipe\x)"), platform::FileStatus::regular);
  cr_expect_eq(kind(R"(C:\pipe\x)"), platform::FileStatus::regular);
  cr_expect_eq(kind(R"(C:\)"), platform::FileStatus::regular);
}

Test(paths, a_links_target_is_read_from_its_folder_and_stays_on_its_volume) {
  using platform::follow_link;
  cr_expect(follow_link(L"", LR"(\??\D:\x)") == LR"(\\?\D:\x)");
  cr_expect(follow_link(LR"(\\?\C:\a\link)", L"x") == LR"(\\?\C:\a\x)");
  cr_expect(follow_link(LR"(\\?\C:\a\b\link)", LR"(.\..\c\x)") == LR"(\\?\C:\a\c\x)");
  cr_expect(follow_link(LR"(\\?\C:\a\link)", LR"(\x)") == LR"(\\?\C:\x)");
  cr_expect(follow_link(LR"(\\?\UNC\s\t\a\link)", LR"(..\..\x)") == LR"(\\?\UNC\s\t\x)");
}

Test(paths, an_error_without_a_text_gives_its_number) {
  cr_expect_str_eq(platform::FileError("open", ERROR_FILE_CORRUPT).what(), "Windows error 1392");
}
