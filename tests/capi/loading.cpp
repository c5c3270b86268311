// The shared library as a host sees it: through dlopen, with nothing of it linked in.
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <tensor.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>

namespace {

class Library {
 public:
  Library() : handle_(dlopen(TENSOR_LIBRARY, RTLD_NOW | RTLD_LOCAL)) {
    cr_assert_not_null(handle_, "%s", dlerror());
  }
  ~Library() { dlclose(handle_); }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  void* symbol(const char* name) const { return dlsym(handle_, name); }
  const tsr_api* api(uint32_t version = TSR_API_VERSION) const {
    return reinterpret_cast<decltype(&tsr_get_api)>(symbol("tsr_get_api"))(version);
  }

 private:
  void* handle_;
};

auto thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

int64_t mapped_pages() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages;
}

}  // namespace

Test(loading, the_table_holds_the_exported_functions) {
  const Library library;
  cr_assert_eq(reinterpret_cast<void*>(library.api()->version), library.symbol("tsr_version"));
  cr_assert_eq(reinterpret_cast<void*>(library.api()->imag), library.symbol("tsr_imag"));
  cr_assert_eq(reinterpret_cast<void*>(library.api()->save_npy), library.symbol("tsr_save_npy"));
  cr_assert_eq(sizeof(tsr_api), TSR_API_VERSION * sizeof(void*));
  cr_assert_str_eq(library.api()->version(), TENSOR_VERSION);
}

Test(loading, an_older_header_gets_the_table_and_a_newer_one_does_not) {
  const Library library;
  cr_assert_eq(library.api(1), library.api());
  cr_assert_null(library.api(TSR_API_VERSION + 1));
  cr_assert_null(library.api(0));
}

Test(loading, starts_no_thread_and_unloading_leaves_nothing_mapped) {
  const auto threads = thread_count();
  constexpr int64_t kSize = int64_t{8} << 20;
  int64_t pages_in_use = 0;
  {
    const Library library;
    const tsr_api* tsr = library.api();
    tsr_tensor* x = nullptr;
    cr_assert_null(tsr->zeros(nullptr, TSR_FLOAT32, 1, &kSize, &x));
    cr_assert_null(tsr->unary_into(nullptr, TSR_SQRT, x, x));
    cr_assert_eq(thread_count(), threads);
    // An exception must not pin the library either.
    tsr->error_release(tsr->unary_into(nullptr, 0, x, x));
    tsr->release(x);
    pages_in_use = mapped_pages();
  }
  cr_assert_null(dlopen(TENSOR_LIBRARY, RTLD_NOW | RTLD_NOLOAD));
  cr_assert_geq((pages_in_use - mapped_pages()) * getpagesize(), kSize * 4,
                "the cached block stayed");
}

Test(loading, unloading_frees_the_plans_of_fourier_transforms) {
  // A prime, whose plan is over three times the size of the signal.
  constexpr int64_t kLength = 262139;
  constexpr int64_t kSignalBytes = kLength * 2 * sizeof(double);
  const auto load_and_transform = [](int64_t length) {
    const Library library;
    const tsr_api* tsr = library.api();
    const auto fft_into = reinterpret_cast<decltype(&tsr_fft_into)>(library.symbol("tsr_fft_into"));
    tsr_tensor* x = nullptr;
    cr_assert_null(tsr->zeros(nullptr, TSR_COMPLEX128, 1, &length, &x));
    cr_assert_null(fft_into(nullptr, TSR_FFT, x, -1, 0, 0, x));
    tsr->release(x);
  };
  load_and_transform(8);  // the libraries that it needs may stay loaded
  const int64_t pages = mapped_pages();
  load_and_transform(kLength);
  cr_assert_lt((mapped_pages() - pages) * getpagesize(), 2 * kSignalBytes, "the plan stayed");
}
