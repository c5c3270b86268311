// libtensor for C++20: header-only, over tensor.h. Everything is in namespace tsr.
//
// - A function has C's name without `tsr_`, and a constant C's name in lower case.
// - A call that fails throws tsr::Error, and changes no argument unless it was cancelled.
// - `{}` gives a flag, an optional operand, a list of axes or a context its default.
// - `name_into` writes to `result`, which follows the operands.
// - The last parameter is the context, which by default is that of the thread's innermost Scope.
#pragma once

#include "tensor/backend.hpp"
#include "tensor/dlpack.hpp"
#include "tensor/generated/functions.hpp"
#include "tensor/host.hpp"
#include "tensor/library.hpp"
#include "tensor/npz.hpp"
#include "tensor/print.hpp"
#include "tensor/program.hpp"
#include "tensor/rng.hpp"
#include "tensor/watched.hpp"
