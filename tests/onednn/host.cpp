// What a host may do, or have set, while oneDNN is in use.

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "onednn/support.h"
#include "support/samples.h"

using namespace test;

namespace {

// Adds in oneDNN, at lengths that each need a new primitive, with no allocation of its own.
class Workload {
 public:
  explicit Workload(int64_t lengths) {
    for (int64_t length = 1; length <= lengths; ++length) {
      operands_.push_back(zeros(TSR_FLOAT32, {length}));
    }
  }

  bool run(size_t index) const {
    const Tensor& x = operands_[index % operands_.size()];
    return tsr_binary_into(context_, TSR_ADD, x, one_, x) == nullptr;
  }

  // Whether it could add, and in oneDNN.
  bool works_afresh() const {
    tsr_backend backend = TSR_BACKEND_AUTOMATIC;
    tsr_binary_backend(context_, TSR_DIVIDE, one_, one_, one_, &backend);
    return tsr_binary_into(context_, TSR_DIVIDE, one_, one_, one_) == nullptr &&
           *static_cast<float*>(tsr_data(one_)) == 1 && backend == TSR_BACKEND_ONEDNN;
  }

 private:
  Context context_ = context_on(TSR_BACKEND_ONEDNN);
  Tensor one_ = vector_of<float>({1});
  std::vector<Tensor> operands_;
};

template <class Function>
Function* module_symbol(const char* name) {
  void* symbol = dlsym(dlopen(MODULE_FILE, RTLD_NOW), name);
  cr_assert(symbol != nullptr, "%s", name);
  return reinterpret_cast<Function*>(symbol);
}

}  // namespace

Test(host, a_child_forked_while_another_thread_loads_and_compiles_can_use_onednn) {
  const Workload workload(2000);
  std::atomic<bool> started = false;
  std::atomic<bool> stopping = false;
  std::thread busy([&] {
    started = true;
    for (size_t index = 0; !stopping; ++index) workload.run(index);
  });
  while (!started) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  for (int round = 0; round < 40; ++round) {
    cr_expect(succeeds_in_child([&] { _exit(workload.works_afresh() ? 0 : 1); }), "round %d",
              round);
  }
  stopping = true;
  busy.join();
}

Test(host, exit_is_clean_while_other_threads_compile_and_run) {
  const Workload workload(2000);
  for (int round = 0; round < 8; ++round) {
    cr_assert(succeeds_in_child([&] {
      // The host's earlier handlers run after oneDNN's, and leave time for a crash.
      std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
      std::atomic<size_t> index = 0;
      std::thread([&] {
        while (workload.run(index)) ++index;
      }).detach();
      while (index < 10) std::this_thread::yield();
      std::exit(0);
    }));
  }
}

Test(host, openmp_starts_no_thread_and_keeps_the_hosts_setting) {
  module_symbol<void(int)>("omp_set_num_threads")(5);
  const int64_t threads = thread_count();
  const Tensor x = zeros(TSR_FLOAT32, {4096, 1024});
  const Tensor row = zeros(TSR_FLOAT32, {1024});
  cr_assert(backend_for(nullptr, TSR_ADD, x, row, x) == TSR_BACKEND_ONEDNN);
  ok(tsr_binary_into(nullptr, TSR_ADD, x, row, x));
  cr_assert(thread_count() == threads && module_symbol<int()>("omp_get_max_threads")() == 5);
}

Test(host, loading_openmp_does_not_pin_the_calling_thread) {
  setenv("OMP_PROC_BIND", "true", 1);
  cpu_set_t before;
  cpu_set_t after;
  sched_getaffinity(0, sizeof(before), &before);
  cr_assert(Workload(0).works_afresh());
  sched_getaffinity(0, sizeof(after), &after);
  cr_assert(CPU_EQUAL(&before, &after));
}

Test(host, the_size_of_onednns_own_cache_is_left_alone) {
  int before = 0;
  int after = -1;
  module_symbol<int(int*)>("dnnl_get_primitive_cache_capacity")(&before);
  cr_assert(Workload(0).works_afresh());
  module_symbol<int(int*)>("dnnl_get_primitive_cache_capacity")(&after);
  cr_assert(before == after);
}

Test(host, nothing_is_printed_and_no_file_is_written) {
  const TemporaryFolder folder;
  std::filesystem::current_path(folder.path);
  cr_assert(std::freopen("output", "a", stdout) && std::freopen("output", "a", stderr));
  const Context forced = context_on(TSR_BACKEND_ONEDNN);
  Samples samples(6);
  for (int round = 0; round < 100; ++round) {
    const Shape shape = samples.shape(200);
    make(tsr_binary, forced, TSR_DIVIDE, samples.scattered(zeros(TSR_FLOAT32, shape)),
         samples.scattered(zeros(TSR_FLOAT32, samples.broadcastable_to(shape))));
  }
  std::fflush(nullptr);
  cr_assert(is_mapped("libdnnl") && std::filesystem::is_empty("output"));
  cr_assert(std::distance(std::filesystem::directory_iterator("."), {}) == 1);
  cr_assert(!std::filesystem::exists("/tmp/perf-" + std::to_string(getpid()) + ".map"));
}

Test(host, traps_rounding_and_flushing_are_set_aside_and_restored) {
  Samples samples(7);
  const Tensor a = samples.awkward_values(TSR_FLOAT32, {1001});
  const Tensor b = samples.awkward_values(TSR_FLOAT32, {1001});
  const Tensor expected = make(tsr_binary, context_on(TSR_BACKEND_BUILT_IN), TSR_DIVIDE, a, b);
  const Tensor result = zeros(TSR_FLOAT32, {1001});
  const Context forced = context_on(TSR_BACKEND_ONEDNN);

  constexpr unsigned kDenormalsAreZero = 0x40;
  constexpr unsigned kHostMode = _MM_FLUSH_ZERO_ON | _MM_ROUND_UP | kDenormalsAreZero;
  const unsigned usual = _mm_getcsr();
  _mm_setcsr(kHostMode);
  tsr_backend backend = TSR_BACKEND_AUTOMATIC;
  tsr_binary_backend(forced, TSR_DIVIDE, a, b, result, &backend);
  tsr_binary_into(forced, TSR_DIVIDE, a, b, result);
  const unsigned after = _mm_getcsr();
  _mm_setcsr(usual);

  cr_assert(backend == TSR_BACKEND_ONEDNN && after == kHostMode);
  expect_same(result, expected);
}

Test(host, a_128_kilobyte_stack_is_enough_to_load_compile_and_run) {
  Workload workload(0);
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, size_t{128} << 10);
  const auto body = [](void* given) {
    return static_cast<Workload*>(given)->works_afresh() ? given : nullptr;
  };
  pthread_t thread{};
  void* worked = nullptr;
  cr_assert(pthread_create(&thread, &small_stack, body, &workload) == 0);
  pthread_join(thread, &worked);
  pthread_attr_destroy(&small_stack);
  cr_assert(worked != nullptr);
}
