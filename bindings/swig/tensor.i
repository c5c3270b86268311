/* The one interface behind the Java, C# and Go bindings. The functions are in api.i, which is
 * generated, and in shims.h. */
%module native

%{
#include <tensor.h>

#include "shims.h"
%}

/* Not stdint.i: in SWIG 4.1 it can silently make int64_t 32 bits wide. Unsigned values cross as the
 * signed type of their width. */
%apply int { int32_t, uint32_t };
%apply long long { int64_t, uint64_t, size_t };

/* The variable that a wrapper returns, which Go's `$result` does not name after the call. */
#ifdef SWIGGO
%{
#define TENSOR_RETURNED _swig_go_result
%}
#else
%{
#define TENSOR_RETURNED jresult
%}
#endif

/* A handle is a plain integer, with no proxy class. */
%define TENSOR_HANDLE(Type)
%apply long long { Type*, const Type* };
%typemap(in) Type*, const Type* "$1 = ($1_ltype)(intptr_t)$input;"

/* A call that can fail returns one integer, so that it needs no out-parameter: 0 or the new handle
 * on success, and otherwise the error's address with its lowest bit set. */
%typemap(in, numinputs=0) Type** out (Type* made = NULL) "$1 = &made;"
%typemap(argout) Type** out %{ if (result == NULL) TENSOR_RETURNED = (intptr_t)*$1; %}
%enddef

TENSOR_HANDLE(tsr_context)
TENSOR_HANDLE(tsr_error)
TENSOR_HANDLE(tsr_tensor)
TENSOR_HANDLE(tsr_sparse)
TENSOR_HANDLE(tsr_rng)
TENSOR_HANDLE(tsr_factor)
TENSOR_HANDLE(tsr_program)
TENSOR_HANDLE(tsr_npz)
TENSOR_HANDLE(tsr_string)
TENSOR_HANDLE(shim_monitor)
TENSOR_HANDLE(struct DLManagedTensor)
TENSOR_HANDLE(struct DLManagedTensorVersioned)

%typemap(out) tsr_error* "$result = $1 != NULL ? (intptr_t)$1 | 1 : 0;"

/* How arrays, host memory and text cross differs by language. */
#if defined(SWIGJAVA)
%include "java.i"
#elif defined(SWIGCSHARP)
%include "csharp.i"
#elif defined(SWIGGO)
%include "go.i"
#endif

%include "api.i"
%include "shims.h"
