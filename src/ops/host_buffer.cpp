#include "ops/host_buffer.h"

#include <array>
#include <cstring>

#include "base/error.h"
#include "base/machine.h"
#include "iter/pace.h"
#include "iter/transfer.h"
#include "ops/copy.h"

namespace tensor {
namespace {

// Few enough that threads and progress cannot matter.
constexpr size_t kShortBytes = 2048;

void require_data(const void* data, size_t bytes) {
  if (data == nullptr && bytes != 0) fail(TSR_INVALID_ARGUMENT, "data is NULL");
}

Layout whole_buffer(DType dtype, Extents shape, const void* data, size_t bytes) {
  const auto needed = static_cast<size_t>(checked_byte_count(dtype, shape));
  if (bytes != needed) {
    fail(TSR_SHAPE_MISMATCH, "shape ", shape, " of ", dtype, " takes ", needed,
         " bytes, but the buffer has ", bytes);
  }
  require_data(data, bytes);
  return Layout::row_major(data, dtype, shape);
}

// The buffer as a vector of the elements of x from `first` on.
Layout partial_buffer(const View& x, int64_t first, const void* data, size_t bytes) {
  const size_t count = bytes / x.element_size();
  if (bytes % x.element_size() != 0) {
    fail(TSR_SHAPE_MISMATCH, bytes, " bytes are no whole number of ", x.dtype, " elements");
  }
  if (first < 0 || first > x.size() || count > static_cast<size_t>(x.size() - first)) {
    fail(TSR_OUT_OF_RANGE, count, " elements from position ", first, " do not lie within the ",
         x.size(), " of shape ", x.shape);
  }
  require_data(data, bytes);
  return Layout::row_major(data, x.dtype, std::array{static_cast<int64_t>(count)});
}

// The short way between a buffer and all of a small, contiguous x.
bool try_whole(const Tensor& x, const void* from, void* to, size_t bytes) {
  if (from == nullptr || to == nullptr || bytes > kShortBytes || !x.is_contiguous() ||
      bytes != static_cast<size_t>(x.size() * x.element_size())) {
    return false;
  }
  std::memmove(to, from, bytes);
  return true;
}

// Calls copy(positions in the tensor, their place in the buffer) on stretches of a partial buffer.
template <class Copy>
void copy_stretches(Context& context, const View& buffer, int64_t first, const Copy& copy) {
  const int64_t size = buffer.element_size();
  const double nanoseconds = static_cast<double>(buffer.size() * size) * kNanosecondsPerByte;
  for_each_stretch(context, buffer.size(), nanoseconds, [&](Range part) {
    copy(Range{first + part.begin, first + part.end}, buffer.data + part.begin * size);
  });
}

}  // namespace

Ref<Tensor> from_buffer(Context& context, DType dtype, Extents shape, const void* data,
                        size_t bytes) {
  if (data == nullptr || bytes > kShortBytes ||
      bytes != static_cast<size_t>(checked_byte_count(dtype, shape)))
    return copy(context, whole_buffer(dtype, shape, data, bytes));
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, shape);
  std::memcpy(result->data, data, bytes);
  return result;
}

void to_buffer(Context& context, const Tensor& x, void* data, size_t bytes) {
  if (try_whole(x, x.data, data, bytes)) return;
  const Layout buffer = whole_buffer(x.dtype, x.shape, data, bytes);
  transfer(context, *SafeOperand(context, x, buffer, SafeOperand::InPlace::safe), buffer);
}

void read_elements(Context& context, const Tensor& x, int64_t first, void* data, size_t bytes) {
  if (first == 0 && try_whole(x, x.data, data, bytes)) return;
  const Layout buffer = partial_buffer(x, first, data, bytes);
  const SafeOperand source(context, x, buffer, SafeOperand::InPlace::unsafe);
  copy_stretches(context, buffer, first, [&](Range positions, std::byte* packed) {
    pack_elements(context.isa(), *source, positions, packed);
  });
}

void write_elements(Context& context, const void* data, size_t bytes, int64_t first,
                    Tensor& result) {
  result.require_writable();
  if (first == 0 && try_whole(result, data, result.data, bytes)) return;
  const Layout buffer = partial_buffer(result, first, data, bytes);
  const SafeOperand source(context, buffer, result, SafeOperand::InPlace::unsafe);
  copy_stretches(context, *source, first, [&](Range positions, const std::byte* packed) {
    unpack_elements(context.isa(), packed, positions, result);
  });
}

}  // namespace tensor
