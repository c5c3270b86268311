#include "host.h"

#include <tlhelp32.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <ranges>
#include <span>

namespace test {

void enter_scratch_folder() { cr_assert(open_scratch_folder()); }

Library load_library(const wchar_t* file) {
  HMODULE module = LoadLibraryW(file);
  cr_assert_not_null(module, "error %lu", GetLastError());
  const auto get_api = function_in<decltype(&tsr_get_api)>(module, "tsr_get_api");
  return {module, get_api(TSR_API_VERSION)};
}

const tsr_api& api() {
  static const tsr_api& table = *load_library().tsr;
  return table;
}

void must(tsr_error* error) { cr_assert_null(error, "%s", api().error_message(error)); }

std::string failure(tsr_error* error) {
  std::string message = api().error_message(error);
  cr_expect_eq(api().error_status(error), TSR_IO_FAILED, "%s", message.c_str());
  api().error_release(error);
  return message;
}

tsr_context* context_with(const tsr_api& tsr, tsr_context_options options) {
  options.struct_size = sizeof(options);
  tsr_context* context = nullptr;
  cr_assert_null(tsr.context_create(&options, &context));
  return context;
}

void wake_workers(const tsr_api& tsr, tsr_context* context) {
  tsr_tensor* x = nullptr;
  cr_assert_null(tsr.arange(nullptr, TSR_FLOAT32, 0, THREADED * THREADED, 1, &x));
  cr_assert_null(tsr.unary_into(context, TSR_ERF, x, x));
  tsr.release(x);
}

Results run_all(const tsr_api& tsr, tsr_context* context, int64_t side) {
  Operands operands;
  operands_create(&operands, &tsr, context, side);
  Results results;
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = operands.outcome.status != TSR_OK
                     ? operands.outcome
                     : run_family(&FAMILIES[i], &operands, context, nullptr);
  }
  operands_release(&operands);
  return results;
}

void expect_same(const Results& got, const Results& usual) {
  for (size_t i = 0; i < got.size(); ++i) {
    cr_expect(is_same(&got[i], &usual[i]), "%s: %s", FAMILIES[i].name,
              difference(&got[i], &usual[i]));
  }
}

Tensor ramp(int64_t count) {
  tsr_tensor* x = nullptr;
  must(api().arange_integers(nullptr, TSR_INT32, 0, count, 1, &x));
  return Tensor(x);
}

bool is_ramp(const Tensor& x, int64_t count) {
  const std::span values(static_cast<const int32_t*>(api().data(x.get())), api().size(x.get()));
  return std::ranges::equal(values, std::views::iota(int64_t{0}, count));
}

tsr_error* save(const std::string& path, int64_t count, tsr_context* context) {
  return api().save_npy(context, path.c_str(), ramp(count).get());
}

tsr_error* try_loading(const std::string& path, tsr_context* context) {
  tsr_tensor* x = nullptr;
  tsr_error* error = api().load_npy(context, path.c_str(), &x);
  api().release(x);
  return error;
}

Tensor load(const std::string& path) {
  tsr_tensor* x = nullptr;
  must(api().load_npy(nullptr, path.c_str(), &x));
  return Tensor(x);
}

Handle checked(HANDLE handle) {
  cr_assert(handle != nullptr && handle != INVALID_HANDLE_VALUE, "error %lu", GetLastError());
  return Handle(handle);
}

Handle open_file(const std::wstring& path, DWORD access, DWORD sharing) {
  return checked(CreateFileW(path.c_str(), access, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
}

std::wstring verbatim(const std::wstring& path) {
  return LR"(\\?\)" + std::filesystem::absolute(path).lexically_normal().native();
}

std::string utf8(const std::wstring& text) {
  const std::u8string bytes = std::filesystem::path(text).u8string();
  return {bytes.begin(), bytes.end()};
}

void write_file(const std::wstring& path, const std::string& bytes) {
  const Handle file =
      checked(CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS, 0, nullptr));
  DWORD count = 0;
  cr_assert(WriteFile(file.get(), bytes.data(), bytes.size(), &count, nullptr));
}

std::string read_file(const std::wstring& path) {
  const Handle file = open_file(path, GENERIC_READ);
  std::string bytes(GetFileSize(file.get(), nullptr), '\0');
  DWORD count = 0;
  cr_assert(ReadFile(file.get(), bytes.data(), bytes.size(), &count, nullptr));
  return bytes;
}

Names names_in(const std::wstring& folder) {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<DWORD> thread_ids() {
  const Handle snapshot = checked(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
  std::vector<DWORD> ids;
  THREADENTRY32 thread{.dwSize = sizeof(thread)};
  for (BOOL found = Thread32First(snapshot.get(), &thread); found != 0;
       found = Thread32Next(snapshot.get(), &thread)) {
    if (thread.th32OwnerProcessID == GetCurrentProcessId()) ids.push_back(thread.th32ThreadID);
  }
  return ids;
}

// Handles are small multiples of four.
std::vector<HANDLE> open_handles() {
  std::vector<HANDLE> handles;
  for (intptr_t value = 4; value < 4096; value += 4) {
    DWORD flags = 0;
    auto* const handle = std::bit_cast<HANDLE>(value);
    if (GetHandleInformation(handle, &flags) != 0) handles.push_back(handle);
  }
  return handles;
}

}  // namespace test
