// The entry point of libtensor_onednn.so, and its cache of primitives.

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

#include "onednn/interface.h"
#include "onednn/module/primitive.h"

// Weak and unlinked, so that they resolve to the OpenMP that oneDNN's own calls do.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] int omp_get_max_threads();
[[gnu::weak, gnu::visibility("default")]] void omp_set_num_threads(int threads);
}

namespace tensor::onednn {
namespace {

// A primitive costs about 20 kB. One call needs at most four.
constexpr size_t kCachedPrimitives = 64;

// While it lives, oneDNN stays on this thread. The setting is the thread's, not the process's.
class OneOpenMpThread {
 public:
  OneOpenMpThread() : host_threads_(omp_get_max_threads()) { omp_set_num_threads(1); }
  ~OneOpenMpThread() { omp_set_num_threads(host_threads_); }
  OneOpenMpThread(const OneOpenMpThread&) = delete;
  OneOpenMpThread& operator=(const OneOpenMpThread&) = delete;

 private:
  int host_threads_;
};

// The most recently used primitives. One that is dropped lives on until its last run ends.
class Cache {
 public:
  using Entry = std::shared_ptr<const BinaryPrimitive>;

  Entry get(const Binary& binary) {
    if (Entry found = find(binary)) return found;
    Entry made = std::make_shared<BinaryPrimitive>(engine_, binary);
    const std::lock_guard lock(mutex_);
    entries_.back() = made;
    std::rotate(entries_.begin(), entries_.end() - 1, entries_.end());
    return made;
  }

 private:
  Entry find(const Binary& binary) {
    const std::lock_guard lock(mutex_);
    auto* found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
      return entry != nullptr && entry->binary() == binary;
    });
    if (found == entries_.end()) return nullptr;
    std::rotate(entries_.begin(), found, found + 1);
    return entries_.front();
  }

  const dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  std::mutex mutex_;
  std::array<Entry, kCachedPrimitives> entries_;
};

// Never freed, as the module is never unloaded.
constinit Cache* cache = nullptr;
constinit std::mutex starting;

Support prepare_binary(const Binary& binary) noexcept try {
  const OneOpenMpThread one_thread;
  return cache->get(binary)->support();
} catch (const std::exception&) {
  return Support::none;
}

bool run_binary(const Binary& binary, const void* a, const void* b, void* result) noexcept try {
  const OneOpenMpThread one_thread;
  cache->get(binary)->run(a, b, result);
  return true;
} catch (const std::exception&) {
  return false;
}

// sgemm packs a panel of the left operand at its stack pointer. For a panel of more than 16 kB it
// moves that pointer into a block from malloc, and a signal's frame then overwrites the heap below.
// Up to this depth it stays on the thread's stack. Blocking signals instead would delay profilers
// and collectors, and could not cover a fault that the host handles.
int64_t deepest_safe_product() {
  constexpr int64_t kPanelBytes = (16 << 10) - 256;
  const int64_t panel_rows = __builtin_cpu_supports("avx512f") ? 48 : 16;
  return kPanelBytes / (panel_rows * int64_t{sizeof(float)});
}

// Unlike the matmul primitive, this compiles nothing for a new shape, so it needs no cache.
bool run_product(const Product& product) noexcept try {
  const OneOpenMpThread one_thread;
  const int64_t slices = (product.depth - 1) / deepest_safe_product() + 1;
  for (int64_t index = 0; index < slices; ++index) {
    const Product slice =
        product.slice(product.depth * index / slices, product.depth * (index + 1) / slices);
    const Matrix& a = slice.left;
    const Matrix& b = slice.right;
    if (dnnl_sgemm(a.transposed ? 'T' : 'N', b.transposed ? 'T' : 'N', slice.rows, slice.columns,
                   slice.depth, 1, a.start, a.ld, b.start, b.ld, slice.adds ? 1 : 0,
                   slice.result.start, slice.result.ld) != dnnl_success) {
      return false;
    }
  }
  return true;
} catch (const std::exception&) {
  return false;
}

// A host's own oneDNN takes our calls, whatever its version and its kind of threads.
bool is_usable() {
  const dnnl_version_t& version = *dnnl_version();
  return version.major == DNNL_VERSION_MAJOR && version.cpu_runtime == DNNL_RUNTIME_OMP &&
         omp_get_max_threads != nullptr && omp_set_num_threads != nullptr;
}

// oneDNN registers exit handlers as it first reaches each of its statics, and the core's handler
// must come after them all.
bool warm_up() {
  const std::array<float, 2> ones{1, 1};
  std::array<float, 2> sums{};
  return run_binary({TSR_ADD, 1, 2, {0, 1}, {0, 1}}, ones.data(), ones.data(), sums.data());
}

constexpr Module kModule{prepare_binary, run_binary, run_product};

const Module* start() noexcept try {
  if (!is_usable()) return nullptr;
  const std::lock_guard lock(starting);
  const OneOpenMpThread one_thread;
  if (cache == nullptr) cache = new Cache;
  return warm_up() ? &kModule : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

}  // namespace
}  // namespace tensor::onednn

const tensor::onednn::Module* tsr_onednn_module_4() noexcept { return tensor::onednn::start(); }
