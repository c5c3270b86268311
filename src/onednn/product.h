#pragma once

// The routing rule for float32 matrix products.

#include <optional>

#include "kernels/linalg/gemm.h"
#include "onednn/interface.h"
#include "runtime/context.h"

namespace tensor::onednn {

// Only when the host asks for it: oneDNN rounds differently, and no default result may depend on
// what is installed.
bool takes_products(const Context& context);

// Nothing if oneDNN cannot express the strides.
std::optional<Product> describe(const kernels::GemmTile& product);

// Whether there is a module that can multiply. The first call has it compile its kernels.
bool prepare_products();

// The largest tile to cut a product into. oneDNN's bits change with the cut, so it depends on the
// shape alone.
kernels::GemmShape tile_of(const kernels::GemmShape& shape);

// After false, the result holds anything.
bool try_product(const Context& context, const Product& product);

}  // namespace tensor::onednn
