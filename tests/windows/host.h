#pragma once

// What hosts on Windows do. They load the DLL as it is shipped, and each test is a fresh process.

// With all its macros, and before our header.
#include <windows.h>

#include <criterion/criterion.h>
#include <tensor.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

extern "C" {
#include "workloads/workloads.h"
}

// For TestSuite: makes a scratch folder the current one, and turns a hang into a failure.
#define HOST_SUITE .init = test::enter_scratch_folder, .fini = remove_scratch_folder, .timeout = 300

namespace test {

void enter_scratch_folder();

inline constexpr const wchar_t* kLibraryFile = L"tensor.dll";
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct Library {
  HMODULE module;
  const tsr_api* tsr;
};
Library load_library(const wchar_t* file = kLibraryFile);

template <class Pointer>
Pointer function_in(HMODULE module, const char* name) {
  return reinterpret_cast<Pointer>(reinterpret_cast<void (*)()>(GetProcAddress(module, name)));
}

// The library, loaded for good.
const tsr_api& api();

void must(tsr_error* error);

// The message of an error that must be TSR_IO_FAILED.
std::string failure(tsr_error* error);
#define EXPECT_FAILURE(error, text)                                       \
  do {                                                                    \
    const std::string message = test::failure(error);                     \
    cr_expect(message.find(text) != message.npos, "%s", message.c_str()); \
  } while (false)

tsr_context* context_with(const tsr_api& tsr, tsr_context_options options);

// A call large enough to start the context's workers.
void wake_workers(const tsr_api& tsr, tsr_context* context);

using Results = std::array<Outcome, FAMILY_COUNT>;
Results run_all(const tsr_api& tsr, tsr_context* context, int64_t side);
void expect_same(const Results& got, const Results& usual);

// The files of these tests hold the int32 values 0 to count - 1.
struct Releaser {
  void operator()(tsr_tensor* x) const { api().release(x); }
};
using Tensor = std::unique_ptr<tsr_tensor, Releaser>;
Tensor ramp(int64_t count);
bool is_ramp(const Tensor& x, int64_t count);
tsr_error* save(const std::string& path, int64_t count, tsr_context* context = nullptr);
tsr_error* try_loading(const std::string& path, tsr_context* context = nullptr);
Tensor load(const std::string& path);

struct Closer {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Closer>;
Handle checked(HANDLE handle);
Handle open_file(const std::wstring& path, DWORD access, DWORD sharing = kShareAll);

// The rest reaches files without the library.
std::wstring verbatim(const std::wstring& path);
std::string utf8(const std::wstring& text);
void write_file(const std::wstring& path, const std::string& bytes);
std::string read_file(const std::wstring& path);
using Names = std::vector<std::wstring>;
Names names_in(const std::wstring& folder);

std::vector<DWORD> thread_ids();
std::vector<HANDLE> open_handles();

// For what the system finishes a moment after a call.
template <class Condition>
bool comes_true(const Condition& condition) {
  for (int tries = 0; tries < 10'000; ++tries) {
    if (condition()) return true;
    Sleep(2);
  }
  return false;
}

}  // namespace test
