#include "onednn/module/primitive.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace tensor::onednn {
namespace {

dnnl::algorithm algorithm_of(tsr_binary_op op) {
  switch (op) {
    case TSR_ADD:
      return dnnl::algorithm::binary_add;
    case TSR_SUBTRACT:
      return dnnl::algorithm::binary_sub;
    case TSR_MULTIPLY:
      return dnnl::algorithm::binary_mul;
    case TSR_DIVIDE:
      return dnnl::algorithm::binary_div;
    default:
      return dnnl::algorithm::undef;
  }
}

// As one image whose channels are the rows, the form in which oneDNN compiles both broadcasts.
dnnl::memory::desc describe(const Binary& binary, Strides strides) {
  const int64_t rows = strides.row != 0 ? binary.rows : 1;
  const int64_t columns = strides.column != 0 ? binary.columns : 1;
  const int64_t column_stride = columns > 1 ? strides.column : 1;
  const int64_t row_stride = rows > 1 ? strides.row : columns * column_stride;
  const int64_t extent = std::max(rows * row_stride, columns * column_stride);
  return {{1, rows, columns},
          dnnl::memory::data_type::f32,
          {extent, row_stride, column_stride},
          /*allow_empty=*/true};
}

}  // namespace

BinaryPrimitive::BinaryPrimitive(dnnl::engine engine, const Binary& binary)
    : engine_(std::move(engine)),
      binary_(binary),
      a_(describe(binary, binary.a)),
      b_(describe(binary, binary.b)),
      result_(describe(binary, {binary.columns, 1})) {
  if (a_.is_zero() || b_.is_zero()) return;

  // A scratchpad of oneDNN's own would tie the primitive to this thread.
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
#if DNNL_VERSION_MAJOR >= 3
  const dnnl::binary::primitive_desc description(engine_, algorithm_of(binary.op), a_, b_, result_,
                                                 attributes, /*allow_empty=*/true);
#else
  const dnnl::binary::primitive_desc description({algorithm_of(binary.op), a_, b_, result_},
                                                 attributes, engine_, /*allow_empty=*/true);
#endif
  if (!description || description.scratchpad_desc().get_size() != 0) return;

  primitive_ = dnnl::binary(description);
  const bool is_jit = std::string_view(description.impl_info_str()).starts_with("jit");
  support_ = is_jit ? Support::jit : Support::reference;
}

void BinaryPrimitive::run(const void* a, const void* b, void* result) const {
  const dnnl::memory first(a_, engine_, const_cast<void*>(a));
  const dnnl::memory second(b_, engine_, const_cast<void*>(b));
  const dnnl::memory answer(result_, engine_, result);
  const std::array<dnnl_exec_arg_t, 3> arguments{{{DNNL_ARG_SRC_0, first.get()},
                                                  {DNNL_ARG_SRC_1, second.get()},
                                                  {DNNL_ARG_DST, answer.get()}}};
  // With OpenMP a stream is synchronous, so there is nothing to wait for.
  const dnnl::stream stream(engine_);
  dnnl::error::wrap_c_api(
      dnnl_primitive_execute(primitive_.get(), stream.get(), arguments.size(), arguments.data()),
      "could not run a binary primitive");
}

}  // namespace tensor::onednn
