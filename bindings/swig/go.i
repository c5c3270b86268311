/* How arrays, host memory and text cross from Go. Each goes as a plain pointer to bytes, which cgo
 * neither scans nor moves to the heap. bindings/go/generate finishes SWIG's output. */

/* SWIG would make each constant a variable, filled by a call. bindings/go/generate lists them. */
%rename("$ignore", %$isenumitem) "";

/* Go's int has 64 bits. Cutting it to 32 would turn axis 1 << 32 into axis 0, so it saturates. */
%typemap(in) int32_t
    "$1 = $input > INT32_MAX ? INT32_MAX : $input < INT32_MIN ? INT32_MIN : (int32_t)$input;"

%define TENSOR_POINTER(Parameter, GoType, Address)
%typemap(gotype) Parameter GoType
%typemap(imtype) Parameter "*C.char"
%typemap(goin) Parameter %{ $result = (*C.char)(Address) %}
%typemap(in) Parameter "$1 = ($1_ltype)$input;"
%enddef

%define TENSOR_SLICE(Parameter, GoType)
TENSOR_POINTER(Parameter, GoType, unsafe.Pointer(unsafe.SliceData($input)))
%enddef

TENSOR_SLICE(const int64_t*, "[]int")
TENSOR_SLICE(int64_t* facts, "[]int")
TENSOR_SLICE(const int32_t*, "[]int32")
TENSOR_SLICE(tsr_tensor* const*, "[]int64")
TENSOR_SLICE(const tsr_tensor* const*, "[]int64")
TENSOR_POINTER(const void*, "unsafe.Pointer", $input)
TENSOR_POINTER(void* data, "unsafe.Pointer", $input)
TENSOR_POINTER(void* base, "unsafe.Pointer", $input)

/* Text is UTF-8 on both sides. The written layer refuses text that holds a zero byte. */
TENSOR_POINTER(const char*, "string", unsafe.Pointer(unsafe.StringData($input + "\x00")))
%typemap(freearg) const char* ""
%typemap(out) const char* "$result = (void*)$1;"
%typemap(goout) const char* %{ $result = C.GoString($1) %}

/* A list crosses as its count and its items, as in C. */
%define TENSOR_INT64S(Parameters, noun) %enddef
%define TENSOR_TENSORS(Parameters, noun) %enddef
