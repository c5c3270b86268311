#include "sparse/operations.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/promotion.h"
#include "iter/mover.h"
#include "kernels/map.h"
#include "ops/recipes.h"
#include "runtime/scratch.h"
#include "sparse/locator.h"

namespace tensor {
namespace {

// Packs the dense elements opposite a block of entries, and hands both to an elementwise kernel.
class EntryPlan {
 public:
  EntryPlan(Isa isa, const MapRecipe& recipe, const Sparse& sparse, const View& dense,
            const View& result)
      : sparse_(sparse),
        result_(result),
        locator_(isa, sparse.pattern(), dense),
        compute_(recipe.kernels[0]),
        cast_values_(mover_if_needed(isa, sparse.dtype(), recipe.takes_at(0))),
        cast_dense_(mover_if_needed(isa, dense.dtype, recipe.takes)),
        cast_answer_(mover_if_needed(isa, recipe.gives, result.dtype)) {
    const int64_t widest = std::max({int64_t{Locator::kScratchPerEntry}, dense.element_size(),
                                     size_of(recipe.takes), size_of(recipe.gives)});
    buffer_bytes_ =
        round_up<size_t>(std::min(sparse.count(), kEntriesPerBlock) * widest, kCacheLine);
  }

  size_t scratch_bytes() const { return kBuffers * buffer_bytes_; }

  void run(Range block, std::byte* scratch) const {
    std::byte* const gathered = scratch;
    std::byte* const first = scratch + buffer_bytes_;
    std::byte* const second = scratch + 2 * buffer_bytes_;
    const int64_t count = block.size();
    locator_.gather(block, first, gathered);

    const std::byte* values = sparse_.values().data + block.begin * size_of(sparse_.dtype());
    const std::array inputs{cast_values_ ? cast_values_->pack(values, count, first) : values,
                            cast_dense_ ? cast_dense_->pack(gathered, count, second) : gathered};
    std::byte* const answers = result_.data + block.begin * result_.element_size();
    if (!cast_answer_) return compute_(inputs.data(), answers, count);

    std::byte* const unrounded = cast_dense_ ? gathered : second;
    compute_(inputs.data(), unrounded, count);
    cast_answer_->pack(unrounded, count, answers);
  }

  // Shows the recipe's check the dense elements opposite a block, and no others.
  void check(Isa isa, const MapRecipe& recipe, DType dense, Range block, std::byte* scratch) const {
    locator_.gather(block, scratch + buffer_bytes_, scratch);
    recipe.check(isa, Layout::row_major(scratch, dense, std::array{block.size()}));
  }

 private:
  // Offsets and unrounded answers borrow whichever of these is idle.
  static constexpr size_t kBuffers = 3;

  // A call on a few entries would notice three idle movers being made.
  static std::optional<Mover> mover_if_needed(Isa isa, DType from, DType to) {
    return from != to ? std::make_optional<Mover>(isa, from, to) : std::nullopt;
  }

  const Sparse& sparse_;
  const View& result_;
  Locator locator_;
  kernels::MapKernel compute_;
  std::optional<Mover> cast_values_;
  std::optional<Mover> cast_dense_;
  std::optional<Mover> cast_answer_;
  size_t buffer_bytes_;
};

void map_entries(Context& context, const MapRecipe& recipe, const Sparse& sparse, const View& dense,
                 const View& result) {
  const EntryPlan plan(context.isa(), recipe, sparse, dense, result);
  const double each = kNanosecondsPerEntry + recipe.nanoseconds_per_byte * size_of(recipe.takes);
  const Split split = context.split(sparse.count(), each * static_cast<double>(sparse.count()));
  const Scratch scratch(context.heap(), plan.scratch_bytes(), split.workers);
  if (recipe.check != nullptr) {
    for_each_block({0, sparse.count()}, [&](Range block) {
      plan.check(context.isa(), recipe, dense.dtype, block, scratch.of(0));
    });
  }
  context.parallel_for(split, [&](Range entries, int worker) {
    for_each_block(entries, [&](Range block) { plan.run(block, scratch.of(worker)); });
  });
}

[[gnu::always_inline]] inline Ref<Sparse> combine(Context& context, const MapRecipe& recipe,
                                                  const Sparse& sparse, const View& dense) {
  Ref<Tensor> result = Tensor::empty(context.heap(), recipe.rounds_to, sparse.values().shape);
  if (dense.size() == 1) {
    const View scalar{dense.data, dense.dtype, {}, {}};
    map_elements(context, recipe, std::array{&sparse.values(), &scalar}, *result);
  } else {
    map_entries(context, recipe, sparse, dense, *result);
  }
  return Sparse::create(context.heap(), sparse.pattern(), std::move(result));
}

// Adding 1 to an exponent of all ones carries into the sign.
template <class Real>
bool are_finite(const Real* parts, int64_t count) {
  using Bits = std::conditional_t<sizeof(Real) == sizeof(uint32_t), uint32_t, uint64_t>;
  constexpr auto kExponent = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
  constexpr auto kOne = std::bit_cast<Bits>(std::numeric_limits<Real>::min());
  Bits carries = 0;
  for (int64_t i = 0; i < count; ++i) carries |= (std::bit_cast<Bits>(parts[i]) & kExponent) + kOne;
  return std::countl_zero(carries) > 0;
}

// Whether products or quotients of repeats add up to that of their sum, but for rounding. Divided
// by 0, repeats of 2 and -1 would give NaN.
bool have_distributed(const View& answers) {
  if (!is_inexact(answers.dtype)) return true;
  const int64_t count = answers.size() * (is_complex(answers.dtype) ? 2 : 1);
  return component_of(answers.dtype) == DType::float32 ? are_finite(answers.as<float>(), count)
                                                       : are_finite(answers.as<double>(), count);
}

// The result's dtype or, for a truth value, that in which the two sides meet.
DType dtype_of_sums(const MapRecipe& recipe, DType sparse, const Tensor& dense) {
  if (recipe.rounds_to != DType::boolean) return recipe.rounds_to;
  if (is_integer(recipe.first_takes)) return recipe.first_takes;
  return dense.is_number() ? promote_with_scalar(sparse, dense.dtype)
                           : promote(sparse, dense.dtype);
}

// Out of line, so that small calls on coalesced entries pay nothing for it.
[[gnu::noinline]] Ref<Sparse> combine_uncoalesced(Context& context, tsr_binary_op op,
                                                  const MapRecipe& recipe, const Sparse& sparse,
                                                  const Tensor& operand, const View& dense) {
  // The 16-bit floats have so little range that each repeat's share could underflow.
  Ref<Sparse> apart;
  if ((op == TSR_MULTIPLY || op == TSR_DIVIDE) && !is_half(recipe.rounds_to)) {
    apart = combine(context, recipe, sparse, dense);
    if (have_distributed(apart->values())) return apart;
  }
  const Coalescing* repeats = sparse.pattern().repeats(context);
  if (repeats == nullptr) return apart ? apart : combine(context, recipe, sparse, dense);

  const Ref<Sparse> sums = sparse.summed(context.heap(), context, *repeats,
                                         dtype_of_sums(recipe, sparse.dtype(), operand));
  return combine(context, recipe, *sums, dense);
}

}  // namespace

Ref<Sparse> sparse_dense_binary(Context& context, tsr_binary_op op, const Sparse& sparse,
                                const Tensor& operand) {
  const ResolvedMap resolved =
      resolve_binary(context.isa(), op, {sparse.dtype()}, operand_of(operand));
  const MapRecipe& recipe = resolved.recipe;
  const View dense = resolved.input(1, operand);
  sparse.require_covers(dense);
  if (sparse.pattern().is_coalesced()) return combine(context, recipe, sparse, dense);
  return combine_uncoalesced(context, op, recipe, sparse, operand, dense);
}

}  // namespace tensor
