#include "io/dlpack.h"

#include <cstring>

#include "base/arithmetic.h"
#include "io/dlpack_abi.h"
#include "runtime/context.h"
#include "runtime/owned.h"

namespace tensor::io {
namespace {

DLDataType dlpack_type(DType dtype) {
  constexpr std::array<uint8_t, 5> kCodeOfKind{kDlpackBool, kDLUInt, kDLInt, kDLFloat, kDLComplex};
  const uint8_t code = dtype == DType::bfloat16 ? uint8_t{kDLBfloat}
                                                : kCodeOfKind[static_cast<size_t>(kind_of(dtype))];
  return {code, static_cast<uint8_t>(8 * size_of(dtype)), 1};
}

DType dtype_for(DLDataType type) {
  if (type.lanes != 1) {
    fail(TSR_UNSUPPORTED_DTYPE, "the elements are vectors of ", type.lanes, " lanes, not of 1");
  }
  for (size_t index = 0; index < kDTypes.size(); ++index) {
    const DLDataType candidate = dlpack_type(dtype_at(index));
    if (candidate.code == type.code && candidate.bits == type.bits) return dtype_at(index);
  }
  fail(TSR_UNSUPPORTED_DTYPE, "no dtype has DLPack's type code ", type.code, " and ", type.bits,
       " bits");
}

void require_cpu(const DLDevice& device) {
  // A newer producer's device may be no value of this header's enum.
  int32_t type = 0;
  std::memcpy(&type, &device.device_type, sizeof(type));
  // Pinned memory is the CPU's own, which a GPU's driver merely keeps from being paged out.
  if (type != kDLCPU && type != kDLCUDAHost && type != kDLROCMHost) {
    fail(TSR_INVALID_ARGUMENT, "the memory is on a device of type ", type,
         "; copy it to the CPU, which is type ", int{kDLCPU});
  }
}

// DLPack gives no bounds, so the memory is taken to be just what the elements span.
HostMemory memory_of(const DLTensor& source, DType dtype, Extents shape) {
  int64_t before = 0;
  int64_t after = checked_byte_count(dtype, shape);
  if (after == 0) return {};
  if (source.data == nullptr) fail(TSR_INVALID_ARGUMENT, "data is NULL, but the shape is ", shape);
  if (source.strides != nullptr) {
    after = size_of(dtype);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const int64_t reach =
          checked_multiply(source.strides[axis], (shape[axis] - 1) * size_of(dtype));
      int64_t& side = reach < 0 ? before : after;
      side = checked_add(side, reach < 0 ? checked_multiply(reach, -1) : reach);
    }
  }

  uintptr_t lowest = 0;
  if (__builtin_add_overflow(reinterpret_cast<uintptr_t>(source.data), source.byte_offset,
                             &lowest) ||
      __builtin_sub_overflow(lowest, before, &lowest)) {
    fail(TSR_OUT_OF_RANGE, "byte_offset ", source.byte_offset,
         " and the strides lead outside the address space");
  }
  return {.base = static_cast<std::byte*>(source.data) + source.byte_offset - before,
          .bytes = static_cast<size_t>(checked_add(before, after)),
          .byte_offset = static_cast<size_t>(before)};
}

template <class Managed>
Ref<Tensor> adopt(Heap& heap, Managed& managed, Access access) {
  const DLTensor& source = managed.dl_tensor;
  require_cpu(source.device);
  const DType dtype = dtype_for(source.dtype);
  require_rank_fits(source.ndim);
  if (source.ndim > 0 && source.shape == nullptr) fail(TSR_INVALID_ARGUMENT, "shape is NULL");
  const Extents shape(source.shape, source.ndim);

  HostMemory memory = memory_of(source, dtype, shape);
  memory.access = access;
  memory.owner = &managed;
  memory.deleter = [](void* owner) {
    auto* adopted = static_cast<Managed*>(owner);
    if (adopted->deleter != nullptr) adopted->deleter(adopted);
  };
  return Tensor::wrap(heap, dtype, shape, source.strides, memory);
}

DLTensor description_of(const Tensor& x) {
  return {.data = x.size() != 0 ? x.data : nullptr,
          .device = {kDLCPU, 0},
          .ndim = static_cast<int32_t>(x.rank()),
          .dtype = dlpack_type(x.dtype),
          .shape = const_cast<int64_t*>(x.shape.data()),
          .strides = const_cast<int64_t*>(x.strides.data())};
}

// Keeps a tensor alive, with the shape and strides that the consumer's struct points to.
template <class Managed>
class Export : public HeapObject<Export<Managed>> {
 public:
  explicit Export(const Tensor& x)
      : managed_{.dl_tensor = description_of(x)}, tensor_(Ref<const Tensor>::share(x)) {
    managed_.manager_ctx = this;
    managed_.deleter = [](Managed* self) {
      if (self != nullptr) static_cast<Export*>(self->manager_ctx)->release();
    };
  }

  static Managed* of(const Tensor& x) {
    return &Export::create(Context::default_context().heap(), x).detach()->managed_;
  }

 private:
  Managed managed_;
  Ref<const Tensor> tensor_;
};

}  // namespace

Ref<Tensor> from_dlpack(Heap& heap, DLManagedTensor& managed) {
  return adopt(heap, managed, Access::writable);
}

Ref<Tensor> from_dlpack(Heap& heap, DLManagedTensorVersioned& managed) {
  if (managed.version.major != kDlpackVersion.major) {
    fail(TSR_INVALID_ARGUMENT, "the DLPack version is ", managed.version.major, ".",
         managed.version.minor, "; only major version ", kDlpackVersion.major, " can be read");
  }
  const bool is_read_only = (managed.flags & kDlpackReadOnly) != 0;
  return adopt(heap, managed, is_read_only ? Access::read_only : Access::writable);
}

DLManagedTensor* to_dlpack(const Tensor& x) {
  if (!x.is_writable()) {
    fail(TSR_NOT_WRITABLE, "x ", x.shape,
         " is read-only, which only tsr_to_dlpack_versioned can say; use that, or export a copy");
  }
  return Export<DLManagedTensor>::of(x);
}

DLManagedTensorVersioned* to_dlpack_versioned(const Tensor& x) {
  const uint64_t flags = x.is_writable() ? 0 : kDlpackReadOnly;
  DLManagedTensorVersioned* managed = Export<DLManagedTensorVersioned>::of(x);
  managed->version = kDlpackVersion;
  managed->flags = flags;
  return managed;
}

}  // namespace tensor::io
