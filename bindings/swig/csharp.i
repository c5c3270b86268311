/* C#. Each generated method of `Native` holds its handles in use, pins its arrays and text, and
 * throws its error, so the written layer needs one line for a function. */

/* Nothing calls back into .NET, so SWIG's callbacks are switched off on its command line. So is the
 * static constructor of the imports, which Interop/Loading.cs supplies. */
%csconst(1);
%pragma(csharp) moduleclassmodifiers="internal static unsafe class"
%pragma(csharp) imclassclassmodifiers="internal static unsafe partial class"

%typemap(csout) tsr_error* { return Errors.Check($imcall); }

%define TENSOR_GUARDED(Parameter, Class, Guard)
%typemap(cstype) Parameter "Class"
%typemap(csin, pre="    using (var $csinput_use = Use.Guard($csinput, nameof($csinput))) {",
         terminator="    }") Parameter "$csinput_use.Handle"
%enddef

/* A new kind of handle takes one line here. */
%define TENSOR_RESOURCE(Type, Class)
TENSOR_GUARDED(Type*, Class, Of)
TENSOR_GUARDED(const Type*, Class, Of)
%enddef

TENSOR_RESOURCE(tsr_tensor, Tensor)
TENSOR_RESOURCE(tsr_sparse, SparseTensor)
TENSOR_RESOURCE(tsr_rng, Rng)
TENSOR_RESOURCE(tsr_factor, Factor)
TENSOR_RESOURCE(tsr_program, Formula)
TENSOR_RESOURCE(tsr_npz, NpzArchive)
TENSOR_GUARDED(const tsr_tensor* result, Tensor, OfOptional)
TENSOR_GUARDED(const optional_tensor*, Tensor, OfOptional)

/* A call takes its context from a scope, which may be watching it. */
TENSOR_GUARDED(tsr_context*, Scope, OfContext)

/* An operand may be a number, which is a tsr_number for the length of the call. */
%define TENSOR_OPERAND(Type, Guard)
%typemap(cstype) const Type* "Operand"
%typemap(csin, pre="    using (var $csinput_use = OperandUse.Guard($csinput, nameof($csinput))) {",
         terminator="    }") const Type* "$csinput_use.Handle"
%enddef

TENSOR_OPERAND(required_operand, Of)
TENSOR_OPERAND(optional_operand, OfOptional)

%define TENSOR_ENUM(Type, Enum)
%typemap(cstype) Type "Enum"
%typemap(csin) Type "(int)$csinput"
%typemap(csout) Type { return (Enum)$imcall; }
%enddef

TENSOR_ENUM(tsr_dtype, DType)
TENSOR_ENUM(tsr_backend, Backend)

/* Host memory and arrays with no count of their own cross as pointers that the caller has pinned. */
%define TENSOR_POINTER(Parameter, Pointer)
%typemap(ctype) Parameter "void*"
%typemap(imtype) Parameter "Pointer"
%typemap(cstype) Parameter "Pointer"
%typemap(csin) Parameter "$csinput"
%typemap(csout) Parameter { return $imcall; }
%typemap(in) Parameter "$1 = ($1_ltype)$input;"
%enddef

TENSOR_POINTER(void*, void*)
TENSOR_POINTER(int64_t*, long*)
TENSOR_POINTER(tsr_tensor* const*, long*)

/* A count and its array are one argument, so they cannot disagree. */
%{
typedef struct {
  const void* items;
  int32_t count;
} counted_array;
%}

%define TENSOR_COUNTED(Parameters)
%typemap(ctype) Parameters "counted_array"
%typemap(imtype) Parameters "CountedArray"
%typemap(in) Parameters "$1 = $input.count; $2 = ($2_ltype)$input.items;"
%enddef

%define TENSOR_INT64S(Parameters, noun)
TENSOR_COUNTED(Parameters)
%typemap(cstype) Parameters "global::System.ReadOnlySpan<long>"
%typemap(csin, pre="    fixed (long* $csinput_items = &global::System.Runtime.InteropServices.MemoryMarshal.GetReference($csinput)) {",
         terminator="    }") Parameters "new CountedArray($csinput_items, $csinput.Length)"
%enddef

%define TENSOR_TENSORS(Parameters, noun)
TENSOR_COUNTED(Parameters)
%typemap(cstype) Parameters "global::System.ReadOnlySpan<Operand>"
%typemap(csin, pre="    using (var $csinput_use = new OperandListUse($csinput)) fixed (long* $csinput_items = $csinput_use.Handles) {",
         terminator="    }") Parameters "new CountedArray($csinput_items, $csinput.Length)"
%enddef

TENSOR_COUNTED((int32_t axis_count, const int32_t* axes))
%typemap(cstype) (int32_t axis_count, const int32_t* axes) "Axes"
%typemap(csin, pre="    fixed (int* $csinput_items = $csinput.Many) {", terminator="    }")
    (int32_t axis_count, const int32_t* axes)
    "new CountedArray($csinput_items != null ? $csinput_items : &$csinput.One, $csinput.Count)"

/* Text is UTF-8 both ways. */
%typemap(imtype, out="global::System.IntPtr") const char* "byte*"
%typemap(csin, pre="    fixed (byte* $csinput_bytes = Text.Encode($csinput, nameof($csinput))) {",
         terminator="    }") const char* "$csinput_bytes"
%typemap(out) const char* "$result = (char*)$1;"
%typemap(csout) const char* { return Text.Decode($imcall); }
