// A host may cancel a thread that is inside a call.

#include <pthread.h>

#include <thread>

#include "io/files.h"

using namespace test;

namespace {

// Makes a call on a thread that has a cancellation pending, which must still be allowed afterwards.
template <class Call>
tsr_error* while_cancelled(const Call& call) {
  tsr_error* error = nullptr;
  int state = PTHREAD_CANCEL_DISABLE;
  std::thread([&] {
    pthread_cancel(pthread_self());
    error = call();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  }).join();
  cr_assert_eq(state, PTHREAD_CANCEL_ENABLE);
  return error;
}

}  // namespace

Test(cancellation, a_cancelled_thread_finishes_saving_and_loading) {
  const Folder folder;
  const std::string path = folder / "x.npy";
  const Tensor x = vector_of<int32_t>({1, 2, 3});
  tsr_tensor* loaded = nullptr;
  ok(while_cancelled([&] { return save(path, x); }));
  ok(while_cancelled([&] { return tsr_load_npy(nullptr, path.c_str(), &loaded); }));
  cr_assert(bytes_of(Tensor(loaded)) == bytes_of(x) && folder.names() == Names{"x.npy"});
  refused(while_cancelled([&] { return save(folder.path(), x); }), TSR_IO_FAILED, "folder");
}

Test(cancellation, a_cancelled_thread_finishes_with_archives_and_matrices) {
  const Folder folder;
  const std::string text = folder / "x";
  const char* path = text.c_str();
  const char* name = "x";
  const Tensor x = tensor_of<double>({1, 2}, {1, 2});
  const tsr_tensor* handle = x;
  tsr_tensor* loaded = nullptr;
  ok(while_cancelled([&] { return tsr_save_npz(nullptr, path, 1, &name, 1, &handle, 0); }));
  ok(while_cancelled([&] {
    tsr_npz* archive = nullptr;
    tsr_error* error = tsr_npz_open(nullptr, path, &archive);
    tsr_npz_release(archive);
    return error != nullptr ? error : tsr_load_npz_entry(nullptr, path, name, &loaded);
  }));
  expect_same(Tensor(loaded), x);
  ok(while_cancelled([&] { return tsr_save_mtx_dense(nullptr, path, x, 0); }));
  ok(while_cancelled([&] { return tsr_load_mtx_dense(nullptr, path, &loaded); }));
  expect_same(Tensor(loaded), x);
}

Test(cancellation, a_cancelled_thread_finishes_counting_cores_and_stopping_workers) {
  const Tensor x = zeros(TSR_FLOAT64, {1 << 20});
  for (const int32_t threads : {int32_t{TSR_ALL_CORES}, 8}) {
    ok(while_cancelled([&] {
      const tsr_context_options options{sizeof(options), threads};
      tsr_context* context = nullptr;
      tsr_error* error = tsr_context_create(&options, &context);
      if (error == nullptr) error = tsr_unary_into(context, TSR_SQRT, x, x);
      tsr_context_release(context);
      return error;
    }));
  }
}
