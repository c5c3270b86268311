// Copies of the library, loaded with dlopen from folders of the tests' own.

#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <fstream>

#include "onednn/support.h"

using namespace test;
namespace fs = std::filesystem;

namespace {

// A folder with the library and, unless it is null, a file as its module.
struct Installation : TemporaryFolder {
  explicit Installation(const char* module_file = MODULE_FILE) {
    fs::copy_file(LIBRARY_FILE, library);
    if (module_file != nullptr) fs::copy_file(module_file, module);
  }

  fs::path library = path / "libtensor.so";
  fs::path module = path / "libtensor_onednn.so";
};

// A copy of the library, apart from the one that the test program is linked to.
class Library {
 public:
  explicit Library(const fs::path& file) : handle_(dlopen(file.c_str(), RTLD_NOW)) {
    cr_assert(handle_ != nullptr, "%s", dlerror());
    api_ = reinterpret_cast<decltype(&tsr_get_api)>(dlsym(handle_, "tsr_get_api"))(TSR_API_VERSION);
    const tsr_context_options options{sizeof(options), 1, TSR_BACKEND_ONEDNN};
    ok(api_->context_create(&options, &context_));
  }
  ~Library() {
    api_->context_release(context_);
    dlclose(handle_);
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  // a += b, each seen through a shape. Returns the backend that the query names.
  tsr_backend add(std::vector<float>& a, const Shape& a_shape, std::vector<float> b,
                  const Shape& b_shape, const Shape& b_strides = {}) const {
    tsr_tensor* first = wrap(a, a_shape, {});
    tsr_tensor* second = wrap(b, b_shape, b_strides);
    tsr_backend backend = TSR_BACKEND_AUTOMATIC;
    ok(api_->binary_backend(context_, TSR_ADD, first, second, first, &backend));
    ok(api_->binary_into(context_, TSR_ADD, first, second, first));
    api_->release(first);
    api_->release(second);
    return backend;
  }

  tsr_backend check_a_sum() const {
    std::vector<float> a{1, 2, 3, 4};
    const tsr_backend backend = add(a, {2, 2}, {10, 20}, {2});
    cr_assert(a == (std::vector<float>{11, 22, 13, 24}));
    return backend;
  }

  // The product of a column and a row of ones, in oneDNN if there is a module.
  std::vector<float> outer_product(int64_t rows, int64_t columns, tsr_backend expected) const {
    std::vector<float> ones(std::max(rows, columns), 1);
    std::vector<float> values(rows * columns);
    tsr_tensor* a = wrap(ones, {rows, 1}, {});
    tsr_tensor* b = wrap(ones, {1, columns}, {});
    tsr_tensor* result = wrap(values, {rows, columns}, {});
    tsr_backend backend = TSR_BACKEND_AUTOMATIC;
    ok(symbol<decltype(tsr_matmul_backend)>("tsr_matmul_backend")(context_, a, b, 0, result,
                                                                  &backend));
    cr_assert(backend == expected);
    ok(symbol<decltype(tsr_matmul_into)>("tsr_matmul_into")(context_, a, b, 0, result));
    for (tsr_tensor* x : {a, b, result}) api_->release(x);
    return values;
  }

 private:
  template <class Function>
  Function* symbol(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }

  tsr_tensor* wrap(std::vector<float>& values, const Shape& shape, const Shape& strides) const {
    tsr_tensor* x = nullptr;
    ok(api_->wrap(context_, TSR_FLOAT32, count(shape), shape.data(),
                  strides.empty() ? nullptr : strides.data(), values.data(),
                  values.size() * sizeof(float), 0, 0, nullptr, nullptr, &x));
    return x;
  }

  void* handle_;
  const tsr_api* api_ = nullptr;
  tsr_context* context_ = nullptr;
};

// Libraries and compiled primitives.
int64_t code_mappings() {
  std::ifstream maps("/proc/self/maps");
  int64_t mappings = 0;
  for (std::string line; std::getline(maps, line);) {
    mappings += line.find("xp ") != std::string::npos ? 1 : 0;
  }
  return mappings;
}

// Under AddressSanitizer a round is far slower, and one is enough to show a leak.
#ifdef UNDER_ADDRESS_SANITIZER
constexpr int kLoadRounds = 20;
#else
constexpr int kLoadRounds = 1000;
#endif

}  // namespace

Test(loader, the_module_is_found_after_a_relative_load_and_a_change_of_folder) {
  const Installation installed;
  fs::current_path(installed.path);
  const Library library("./libtensor.so");
  fs::current_path("/");
  cr_assert(!is_mapped(installed.module));
  cr_assert(library.check_a_sum() == TSR_BACKEND_ONEDNN && is_mapped(installed.module));
}

Test(loader, everything_works_without_a_module_and_leaves_no_loader_error) {
  const Installation installed(nullptr);
  const Library library(installed.library);
  cr_assert(library.check_a_sum() == TSR_BACKEND_BUILT_IN && !is_mapped("libdnnl"));
  cr_assert(dlerror() == nullptr);
}

Test(loader, a_module_without_our_entry_point_is_not_used) {
  const Installation installed(OTHER_ONEDNN_FILE);
  cr_assert(Library(installed.library).check_a_sum() == TSR_BACKEND_BUILT_IN);
}

Test(loader, a_hosts_onednn_of_another_major_version_is_not_used) {
  cr_assert(dlopen(OTHER_ONEDNN_FILE, RTLD_NOW | RTLD_GLOBAL) != nullptr);
  const Installation installed;
  cr_assert(Library(installed.library).check_a_sum() == TSR_BACKEND_BUILT_IN);
  cr_assert(is_mapped(installed.module));
}

Test(loader, an_in_place_call_that_fails_half_way_applies_once) {
  const Installation installed(FAILING_MODULE_FILE);
  std::vector<float> a(3'500'000);
  Library(installed.library).add(a, {count(a)}, {1}, {});
  const int64_t by_module = std::count(a.begin(), a.end(), 1.5F);
  const int64_t by_fallback = std::count(a.begin(), a.end(), 1.0F);
  cr_assert(by_module > 0 && by_fallback > 0 && by_module + by_fallback == count(a));
}

Test(loader, the_tiles_of_a_product_reach_the_module_and_fall_back_one_by_one) {
  const Installation installed(FAILING_MODULE_FILE);
  const auto values = Library(installed.library).outer_product(2048, 3, TSR_BACKEND_ONEDNN);
  cr_assert(std::ranges::count(values, -1.0F) == 3072 && std::ranges::count(values, 1.0F) == 3072);
}

Test(loader, products_are_built_in_without_a_module_that_multiplies) {
  for (const char* module : {static_cast<const char*>(nullptr), REFUSING_MODULE_FILE}) {
    const Installation installed(module);
    cr_assert(Library(installed.library).outer_product(2, 3, TSR_BACKEND_BUILT_IN) ==
              std::vector<float>(6, 1));
  }
}

Test(loader, tiles_of_any_strides_fall_back) {
  const Installation installed(REFUSING_MODULE_FILE);
  const Library library(installed.library);
  std::vector<float> a(6);
  cr_assert(library.add(a, {2, 3}, {1, 2, 3}, {3}) == TSR_BACKEND_ONEDNN);
  library.add(a, {2, 3}, {10, 20}, {2, 1});
  library.add(a, {2, 3}, {100, 400, 200, 500, 300, 600}, {2, 3}, {1, 2});
  cr_assert(a == (std::vector<float>{111, 212, 313, 421, 522, 623}));
}

Test(loader, two_copies_work_side_by_side_and_one_outlives_the_other) {
  const Installation first;
  const Installation second;
  const Library staying(first.library);
  cr_assert(staying.check_a_sum() == TSR_BACKEND_ONEDNN);
  cr_assert(Library(second.library).check_a_sum() == TSR_BACKEND_ONEDNN);
  cr_assert(is_mapped(first.module) && is_mapped(second.module) && !is_mapped(second.library));
  cr_assert(staying.check_a_sum() == TSR_BACKEND_ONEDNN);
}

Test(loader, rounds_of_loading_and_unloading_leave_nothing_behind) {
  const Installation installed;
  const auto load_and_unload = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      cr_assert(Library(installed.library).check_a_sum() == TSR_BACKEND_ONEDNN);
    }
  };
  load_and_unload(kLoadRounds / 10);
  const int64_t mappings = code_mappings();
  const size_t bytes = mallinfo2().uordblks;
  load_and_unload(kLoadRounds);
  // malloc's own caches count as in use; the smallest leak each round would be twice this.
  cr_assert(mallinfo2().uordblks < bytes + 16'000, "%zu bytes more", mallinfo2().uordblks - bytes);
  cr_assert(code_mappings() == mappings);
  cr_assert(!is_mapped(installed.library));
  // Handlers left from an unloaded copy would crash here.
  cr_assert(succeeds_in_child([] { std::exit(0); }));
}
