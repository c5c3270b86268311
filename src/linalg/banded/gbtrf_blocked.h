#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/gbtrf.h"
#include "linalg/banded/bands.h"
#include "linalg/banded/gbtf2.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Columns are updated this many at a time, so that their heads are solved side by side and stay in
// cache.
inline constexpr int64_t kUpdatedColumns = 32;

// The steps in a panel, for columns that reach this far below the diagonal.
int64_t panel_width(const kernels::GbtrfKernels& kernels, DType dtype, int64_t below);

// Where a wide band's factors lie. A column is contiguous, and holds from the top: the distance of
// its swap, a margin, U's fill-in, the band, and another margin. Until some step swaps, nothing is
// touched but the band and a margin on each side of it.
struct BlockedLayout {
  BlockedLayout(Isa isa, DType dtype, const Bands& bands, Method method);

  int64_t width;   // the steps in a panel
  int64_t margin;  // the places that kernels reach above the band
  int64_t top;     // the places above the diagonal
  int64_t bottom;  // and below it
  int64_t column_bytes;
  int64_t origin;  // the bytes before element [0, 0]
  int64_t matrix_bytes;
};

// Factors wide bands where their factors are to stay, a panel of steps at a time. Columns are
// brought in, and measured, just before the first step that needs them.
class BlockedGbtrf {
 public:
  static bool suits(const Bands& bands, Method method, DType dtype);

  BlockedGbtrf(Isa isa, DType dtype, const Bands& bands, Method method);

  // What one panel takes, which is the most that threads can share at a time.
  double nanoseconds_per_panel() const;
  size_t scratch_bytes() const { return 2 * panel_bytes_ + sums_bytes_; }

  // Returns the farthest swap, and sets the matrix's 1-norm unless `norm` is null. The number of
  // workers does not change the bits.
  int64_t eliminate(Context& context, int workers, const Group& system, std::byte* origin,
                    double* norm, std::byte* scratch) const;

 private:
  class Run;

  // By each panel, if nothing swaps. Cholesky's are half as long on average, and so count as half.
  int64_t updated_columns() const {
    return (method_ == Method::lu ? bands_.above : bands_.below / 2) + 1;
  }

  const Bands& bands_;
  Method method_;
  DType dtype_;
  int64_t size_;
  const kernels::GbtrfKernels& kernels_;
  const kernels::PanelKernels& panel_kernels_;
  BlockedLayout layout_;
  BandPacker packer_;
  int64_t loaded_columns_;
  int64_t panel_ld_;
  int64_t panel_bytes_;
  int64_t sums_bytes_;
};

}  // namespace tensor::linalg
