#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/add.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/exp.h>
#include <ATen/ops/fft_fft.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/imag.h>
#include <ATen/ops/log.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/real.h>
#include <ATen/ops/sin.h>
#include <ATen/ops/sparse_coo_tensor.h>
#include <ATen/ops/sqrt.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/view_as_real.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/api/include/torch/version.h>

#include "peers.h"

namespace bench::libtorch {
namespace {

constexpr const char* kName = "libtorch";

at::ScalarType type_of(const Array& x) {
  if (dtype_of(x) == TSR_INT64) return at::kLong;
  if (dtype_of(x) == TSR_COMPLEX64) return at::kComplexFloat;
  return dtype_of(x) == TSR_FLOAT32 ? at::kFloat : at::kDouble;
}

at::Tensor share(const Array& x) {
  const at::IntArrayRef strides(tsr_strides(x.get()), tsr_rank(x.get()));
  const auto keep_alive = [x](void*) {};
  return at::from_blob(elements<void>(x), shape_of(x), strides, keep_alive, type_of(x));
}

template <class Make>
Peer allocating(const Array& result, const Make& make_answer) {
  return {kName, make_answer, [make_answer, out = share(result)] {
            const at::Tensor made = make_answer();
            const at::Tensor answer = made.is_sparse() ? made.coalesce().values() : made;
            if (answer.sizes() != out.sizes()) {
              throw std::runtime_error("libtorch's answer has the wrong shape");
            }
            out.copy_(answer);
          }};
}

}  // namespace

std::string version() { return TORCH_VERSION; }

void start(int threads) {
  static const c10::InferenceMode without_autograd;
  at::set_num_threads(threads);
}

Peer normal(const Array& result) {
  return {kName, [out = share(result)] { out.normal_(); }};
}

Peer copy_in(const Array& x, const Array& result) {
  return allocating(result, [x, shape = shape_of(x)] {
    return at::from_blob(elements<void>(x), shape, at::kFloat).clone();
  });
}

Peer add(const Array& a, const Array& b, const Array& result) {
  return {kName,
          [x = share(a), y = share(b), out = share(result)]() mutable { at::add_out(out, x, y); }};
}

Peer add_allocating(const Array& a, const Array& b, const Array& result) {
  return allocating(result, [x = share(a), y = share(b)] { return at::add(x, y); });
}

Peer sum(const Array& x, int32_t axis, const Array& result) {
  return {kName, [in = share(x), along = int64_t{axis}, out = share(result)]() mutable {
            at::sum_out(out, in, at::IntArrayRef(along));
          }};
}

Peer function(tsr_unary_op op, const Array& x, const Array& result) {
  const auto apply = op == TSR_EXP ? at::exp_out : op == TSR_LOG ? at::log_out : at::sin_out;
  return {kName, [apply, in = share(x), out = share(result)]() mutable { apply(out, in); }};
}

// Written in place, as by someone who cares for speed, so that no step faults in new pages.
Peer formula(Formula formula, const Array& x, const Array& y, const Array& z, const Array& result) {
  return {kName, [formula, a = share(x), b = share(y), c = share(z), out = share(result),
                  spare = share(result).clone()]() mutable {
            if (formula == Formula::arithmetic) {
              at::add_out(out, a, b, -1).mul_(c).addcmul_(a, b);
            } else {
              at::mul_out(out, a, a).neg_().exp_();
              at::addcmul_out(out, c, out, at::sqrt_out(spare, b));
            }
          }};
}

Peer matmul(const Array& a, const Array& b, const Array& result) {
  return {kName,
          [x = share(a), y = share(b), out = share(result)]() mutable { at::mm_out(out, x, y); }};
}

Peer fft(const Array& x, const Array& result) {
  return allocating(result, [in = share(x)] { return at::fft_fft(in); });
}

Peer view(View view, const Array& pairs, const Array& result) {
  const at::Tensor x = share(pairs);
  const at::Tensor z = at::view_as_complex(x);
  switch (view) {
    case View::view_as_real:
      return allocating(result, [z] { return at::view_as_real(z); });
    case View::view_as_complex:
      return allocating(result, [x] { return at::view_as_complex(x); });
    case View::real:
      return allocating(result, [z] { return at::real(z); });
    case View::imag:
      return allocating(result, [z] { return at::imag(z); });
    case View::slice:
      return allocating(result, [x] { return x.slice(2, 1, -1, 2); });
    case View::select:
      return allocating(result, [x] { return x.select(0, 5); });
    case View::reshape:
      return allocating(result, [x] { return x.view({64, -1}); });
    case View::permute:
      return allocating(result, [x] { return x.permute({2, 0, 1, 3}); });
    case View::broadcast_to:
      return allocating(result, [x] { return x.expand({3, 64, 5, 128, 2}); });
    case View::squeeze:
      return allocating(result, [x] { return x.squeeze(); });
    case View::unsqueeze:
      break;
  }
  return allocating(result, [x] { return x.unsqueeze(1); });
}

Peer sparse_multiply(const Array& indices, const Array& values, const Array& dense,
                     const Array& result) {
  const at::Tensor sparse = at::sparse_coo_tensor(share(indices).t().contiguous(), share(values),
                                                  shape_of(dense), at::TensorOptions(at::kFloat))
                                .coalesce();
  return allocating(result, [sparse, other = share(dense)] { return sparse.mul(other); });
}

}  // namespace bench::libtorch
