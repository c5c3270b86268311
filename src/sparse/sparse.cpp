#include "sparse/sparse.h"

#include <cstring>

#include "base/error.h"
#include "core/promotion.h"
#include "iter/pace.h"
#include "iter/transfer.h"
#include "kernels/map.h"
#include "kernels/sparse/indexed.h"
#include "ops/copy.h"
#include "ops/number.h"

namespace tensor {
namespace {

// Returns the number of entries.
int64_t checked_count(const View& indices, const Tensor& values, Extents shape) {
  require_no_negative_length(shape);
  require_index_dtype("indices", indices);
  if (values.is_number()) {
    if (indices.rank() == 2 && indices.shape[1] == std::ssize(shape)) return indices.shape[0];
    fail(TSR_SHAPE_MISMATCH, "indices have shape ", indices.shape, ", but a tensor of shape ",
         shape, " needs indices [count, ", shape.size(), "]");
  }
  if (values.rank() != 1) {
    fail(TSR_SHAPE_MISMATCH, "values have shape ", values.shape, "; they must have one axis");
  }
  const Dims expected{values.shape[0], static_cast<int64_t>(shape.size())};
  if (!same_extents(indices.shape, expected)) {
    fail(TSR_SHAPE_MISMATCH, "indices have shape ", indices.shape, ", but values ", values.shape,
         " in a tensor of shape ", shape, " need indices ", Extents(expected));
  }
  return values.shape[0];
}

class IndexCopier final : public IndexWriter {
 public:
  IndexCopier(Isa isa, const View& source)
      : isa_(isa), source_(source), widen_(isa, source.dtype, DType::int64) {}

  void write(Range entries, int64_t* indices) const override {
    alignas(kCacheLine) std::array<std::byte, kBlockCoordinates * sizeof(int32_t)> narrow;
    auto* to = reinterpret_cast<std::byte*>(indices);
    const Range coordinates{entries.begin * source_.shape[1], entries.end * source_.shape[1]};
    const std::byte* packed =
        pack_elements(isa_, source_, coordinates, widen_, {to, narrow.data()});
    if (packed != to) std::memcpy(to, packed, coordinates.size() * sizeof(int64_t));
  }

 private:
  Isa isa_;
  const View& source_;
  Mover widen_;
};

}  // namespace

void require_index_dtype(const char* name, const View& indices) {
  if (indices.dtype != DType::int64 && indices.dtype != DType::int32) {
    fail(TSR_UNSUPPORTED_DTYPE, name, " are ", indices.dtype, "; they must be int64 or int32");
  }
}

Ref<Tensor> copy_values(Context& context, const Tensor& values, int64_t count, DType number_dtype) {
  const Dims shape{count};
  if (!values.is_number() && !same_extents(values.shape, shape)) {
    fail(TSR_SHAPE_MISMATCH, "values have shape ", values.shape, ", but there are ", count,
         " entries");
  }
  return copy(context, broadcast_layout(*Settled(context.isa(), values, number_dtype), shape));
}

Ref<Sparse> Sparse::from_coo(Context& context, const View& indices, const Tensor& values,
                             Extents shape) {
  const int64_t count = checked_count(indices, values, shape);
  // Values first: at rank 0 only their size shows that a broadcast count is too large to walk.
  Ref<Tensor> copied = copy_values(context, values, count, result_type(std::array{&values}));
  return adopt(context, shape, IndexCopier(context.isa(), indices), std::move(copied));
}

Ref<Sparse> Sparse::adopt(Context& context, Extents shape, Ref<Tensor> indices,
                          Ref<Tensor> values) {
  const Ref<Pattern> pattern = Pattern::create(context.heap(), context, shape, std::move(indices));
  return create(context.heap(), *pattern, std::move(values));
}

Ref<Sparse> Sparse::adopt(Context& context, Extents shape, const IndexWriter& writer,
                          Ref<Tensor> values) {
  Heap& heap = context.heap();
  Ref<Tensor> indices = Tensor::empty(heap, DType::int64, Dims{values->size(), std::ssize(shape)});
  const Ref<Pattern> pattern =
      Pattern::create(heap, heap, context, shape, std::move(indices), &writer);
  return create(heap, *pattern, std::move(values));
}

Ref<Sparse> Sparse::with_values(Context& context, const Tensor& values) const {
  const DType number_dtype = promote_with_scalar(dtype(), values.dtype);
  return create(context.heap(), *pattern_, copy_values(context, values, count(), number_dtype));
}

Ref<Sparse> Sparse::summed(Heap& heap, Context& context, const Coalescing& coalescing,
                           DType dtype) const {
  return create(heap, coalescing.cells(), coalescing.sums_of(heap, context, *values_, dtype));
}

const Sparse& Sparse::without_repeats(Context& context, DType dtype) const {
  const Coalescing* repeats = pattern_->repeats(context);
  if (repeats == nullptr) return *this;
  const SummedForms& forms = summed_.get([&] { return SummedForms::create(pattern_->heap()); });
  return forms.by_dtype[index_of(dtype) - kFirstKept].get([&] {
    const Unreported unreported(context);
    return summed(pattern_->heap(), context, *repeats, dtype);
  });
}

const View& Sparse::compressed_values(const Context& context, size_t row_axis) const {
  const uint32_t* entries = pattern_->compressed(context, row_axis).entries();
  const bool conjugates = row_axis == 1 && is_complex(dtype());
  if (entries == nullptr && !conjugates) return *values_;
  return compressed_values_[row_axis].get([&] {
    Ref<Tensor> arranged = Tensor::empty(pattern_->heap(), dtype(), values_->shape);
    const std::byte* source = values_->data;
    if (entries != nullptr) {
      const Unreported unreported(context);
      for_stretches_in_order(context, count(), [&](Range places) {
        kernels::gather<uint32_t>(
            dtype(), {values_->data, entries + places.begin, places.size(), count() - places.begin},
            arranged->data + places.begin * size_of(dtype()));
      });
      source = arranged->data;
    }
    if (conjugates)
      kernels::unary_kernels(context.isa(), TSR_CONJ, dtype())[0](&source, arranged->data, count());
    return arranged;
  });
}

Ref<Tensor> Sparse::share_indices() const {
  return pattern_->indices().view(pattern_->indices(), Access::read_only);
}

Ref<Tensor> Sparse::share_values() const { return values_->view(*values_, Access::read_only); }

void Sparse::require_covers(const View& dense) const {
  if (!broadcasts_to(dense.shape, shape())) {
    fail(TSR_SHAPE_MISMATCH, "dense shape ", dense.shape, " does not broadcast to sparse shape ",
         shape(), "; this operation broadcasts dense to sparse only");
  }
}

void Sparse::require_matrix() const {
  if (shape().size() != 2) {
    fail(TSR_SHAPE_MISMATCH, "sparse has shape ", shape(), "; it must have two axes");
  }
}

}  // namespace tensor
