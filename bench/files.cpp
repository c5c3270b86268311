// Saving and loading, through the page cache of the temporary folder.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>

#include "support.h"

namespace {

using bench::check;
using bench::make;

constexpr int64_t kCount = 1'000'000;

class TemporaryFile {
 public:
  TemporaryFile() = default;
  ~TemporaryFile() { unlink(path()); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const char* path() const { return path_.c_str(); }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("libtensor-bench-" + std::to_string(getpid()));
};

bench::Owned<tsr_sparse> random_matrix() {
  const bench::Tensor indices = bench::empty(TSR_INT64, {kCount, 2});
  const bench::Tensor places = bench::uniform<double>({kCount, 2});
  for (int64_t i = 0; i < 2 * kCount; ++i) {
    bench::elements<int64_t>(indices)[i] = bench::elements<double>(places)[i] * kCount;
  }
  const bench::Shape shape{kCount, kCount};
  return make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices.get(),
                          bench::uniform<double>({kCount}).get(), 2, shape.data());
}

// The arguments choose loading over saving, and compression.
template <class Save, class Load>
void run(benchmark::State& state, const Save& save, const Load& load) {
  const TemporaryFile file;
  const uint32_t flags = state.range(1) != 0 ? TSR_COMPRESS : 0;
  check(save(file.path(), flags));
  for ([[maybe_unused]] auto _ : state) {
    if (state.range(0) != 0) {
      load(file.path());
    } else {
      check(save(file.path(), flags));
    }
  }
  state.SetItemsProcessed(state.iterations() * kCount);
}

void npz(benchmark::State& state) {
  const bench::Tensor owner = bench::uniform<double>({kCount});
  const tsr_tensor* x = owner.get();
  const char* name = "x";
  run(
      state,
      [&](auto path, auto flags) { return tsr_save_npz(nullptr, path, 1, &name, 1, &x, flags); },
      [&](auto path) { make(tsr_load_npz_entry, nullptr, path, name); });
}

void mtx_coordinate(benchmark::State& state) {
  const auto matrix = random_matrix();
  run(
      state,
      [&](auto path, auto flags) { return tsr_save_mtx(nullptr, path, matrix.get(), flags); },
      [](auto path) { make<tsr_sparse>(tsr_load_mtx, nullptr, path); });
}

void mtx_array(benchmark::State& state) {
  const bench::Tensor x = bench::uniform<double>({1000, kCount / 1000});
  run(
      state,
      [&](auto path, auto flags) { return tsr_save_mtx_dense(nullptr, path, x.get(), flags); },
      [](auto path) { make(tsr_load_mtx_dense, nullptr, path); });
}

void each_way(benchmark::internal::Benchmark* family) {
  family->ArgsProduct({{0, 1}, {0, 1}})->ArgNames({"load", "compress"});
  family->Unit(benchmark::kMillisecond)->UseRealTime();
}

BENCHMARK(npz)->Apply(each_way);
BENCHMARK(mtx_coordinate)->Apply(each_way);
BENCHMARK(mtx_array)->Apply(each_way);

}  // namespace
