#include "sparse/operations.h"

#include "base/error.h"
#include "kernels/sparse/coordinates.h"
#include "ops/copy.h"

namespace tensor {
namespace {

class IndexPermuter final : public IndexWriter {
 public:
  IndexPermuter(Isa isa, const Pattern& source, Extents axes)
      : source_(source),
        axes_(axes),
        permute_(kernels::coordinate_kernels(isa, std::ssize(axes)).permute) {}

  void write(Range entries, int64_t* indices) const override {
    permute_(source_.index(entries.begin).data(), entries.size(), axes_, indices);
  }

 private:
  const Pattern& source_;
  Extents axes_;
  decltype(kernels::CoordinateKernels::permute) permute_;
};

}  // namespace

Ref<Sparse> coalesce(Context& context, const Sparse& sparse, DType dtype) {
  Heap& heap = context.heap();
  const Pattern& pattern = sparse.pattern();
  if (pattern.is_coalesced()) {
    return Sparse::create(
        heap, pattern,
        dtype == sparse.dtype() ? sparse.share_values() : cast(context, sparse.values(), dtype));
  }
  const Coalescing coalescing(heap, context, pattern);
  return sparse.summed(heap, context, coalescing, dtype);
}

Ref<Sparse> permute(Context& context, const Sparse& sparse, AxisList axes) {
  const size_t rank = sparse.shape().size();
  if (axes && checked_axes(axes, rank).count() != rank) {
    fail(TSR_INVALID_ARGUMENT, "names ", axes->size(), " axes, but the shape is ", sparse.shape());
  }
  Dims sources;
  Dims shape;
  for (size_t place = 0; place < rank; ++place) {
    const size_t axis = axes ? checked_axis((*axes)[place], rank) : rank - 1 - place;
    sources.push_back(static_cast<int64_t>(axis));
    shape.push_back(sparse.shape()[axis]);
  }
  return Sparse::adopt(context, shape, IndexPermuter(context.isa(), sparse.pattern(), sources),
                       sparse.share_values());
}

}  // namespace tensor
