/* How arrays, host memory and text cross to Java. bindings/java/run names the module Native and
 * makes every generated class private to its package. */

%javaconst(1);
%pragma(java) jniclasscode=%{
  static {
    NativeLibrary.load();
  }
%}

/* The describing shims and the scalar shims reach these. */
%ignore tsr_shape;
%ignore tsr_strides;
%ignore tsr_data;
%ignore tsr_sparse_shape;
%ignore tsr_binary_scalar;
%ignore tsr_binary_scalar_into;

%{
#include <string.h>
%}

%define JAVA_TYPE(Pattern, Jni, Java)
%typemap(jni) Pattern Jni
%typemap(jtype) Pattern Java
%typemap(jstype) Pattern Java
%typemap(javain) Pattern "$javainput"
%enddef

/* An array is copied in. Null crosses as NULL. */
%define JAVA_ARRAY(Pattern, Jni, Java, Element)
JAVA_TYPE(Pattern, Jni, Java)
%typemap(in) Pattern %{
  if ($input != NULL) {
    $1 = ($1_ltype)(*jenv)->Get##Element##ArrayElements(jenv, $input, NULL);
    if ($1 == NULL) return $null;
  }
%}
%typemap(freearg) Pattern %{
  if ($1 != NULL) (*jenv)->Release##Element##ArrayElements(jenv, $input, (void*)$1, JNI_ABORT);
%}
%enddef

/* An array and the count before it cross as the array alone. */
%define JAVA_COUNTED_ARRAY(Pattern, Jni, Java, Element, count_of_null)
JAVA_TYPE(Pattern, Jni, Java)
%typemap(in) Pattern %{
  $1 = count_of_null;
  if ($input != NULL) {
    $1 = (*jenv)->GetArrayLength(jenv, $input);
    $2 = ($2_ltype)(*jenv)->Get##Element##ArrayElements(jenv, $input, NULL);
    if ($2 == NULL) return $null;
  }
%}
%typemap(freearg) Pattern %{
  if ($2 != NULL) (*jenv)->Release##Element##ArrayElements(jenv, $input, (void*)$2, JNI_ABORT);
%}
%enddef

JAVA_ARRAY(const int64_t*, "jlongArray", "long[]", Long)
JAVA_COUNTED_ARRAY((int32_t axis_count, const int32_t* axes), "jintArray", "int[]", Int, TSR_ALL_AXES)
JAVA_COUNTED_ARRAY((size_t count, tsr_tensor* const* tensors), "jlongArray", "long[]", Long, 0)

/* A list that must be there, though it may be empty. Handles are as wide as a long. */
%define JAVA_LIST(Pattern, noun)
JAVA_COUNTED_ARRAY(Pattern, "jlongArray", "long[]", Long, 0)
%typemap(javain) Pattern %{java.util.Objects.requireNonNull($javainput, noun)%}
%enddef

JAVA_LIST((int32_t rank, const int64_t* shape), "shape")
JAVA_LIST((int32_t index_count, const int64_t* index), "index")
JAVA_LIST((int32_t repetition_count, const int64_t* repetitions), "repetitions")
JAVA_LIST((int32_t width_count, const int64_t* widths), "widths")
JAVA_LIST((int32_t tensor_count, const tsr_tensor* const* tensors), "tensors")
JAVA_LIST((int32_t input_count, const tsr_tensor* const* inputs), "inputs")

/* The caller receives as many facts as its array holds. */
JAVA_TYPE(int64_t* facts, "jlongArray", "long[]")
%typemap(in) int64_t* facts (int64_t all[SHIM_MOST_FACTS] = {0}) "$1 = all;"
%typemap(argout) int64_t* facts %{
  const jsize wanted = (*jenv)->GetArrayLength(jenv, $input);
  (*jenv)->SetLongArrayRegion(jenv, $input, 0, wanted < SHIM_MOST_FACTS ? wanted : SHIM_MOST_FACTS,
                              (const jlong*)$1);
%}

/* Memory to copy crosses as two arguments: a primitive array and an offset in bytes. No JNI call
 * may follow the pinning, so it comes in `check`, after all other arguments are converted. */
%define JAVA_PINNED(Pattern, release_mode)
JAVA_TYPE(Pattern, "jarray array, jlong", "Object array, long")
%typemap(javain) Pattern "array, $javainput"
%typemap(in) Pattern ""
%typemap(check) Pattern %{
  char* pinned = (*jenv)->GetPrimitiveArrayCritical(jenv, array, NULL);
  if (pinned == NULL) return $null;
  $1 = pinned + $input;
%}
%typemap(argout) Pattern "(*jenv)->ReleasePrimitiveArrayCritical(jenv, array, pinned, release_mode);"
%enddef

JAVA_PINNED(void* data, 0)
JAVA_PINNED(const void* data, JNI_ABORT)

/* Memory to share is a direct buffer. */
JAVA_TYPE(void* base, "jobject", "java.nio.Buffer")
%typemap(in) void* base "$1 = (*jenv)->GetDirectBufferAddress(jenv, $input);"

/* Text crosses as bytes, since JNI's own strings are not real UTF-8. */
JAVA_ARRAY(const char*, "jbyteArray", "byte[]", Byte)
%typemap(jstype) const char* "String"
%typemap(javain) const char* "Utf8.encode($javainput)"
%typemap(out) const char* %{
  const size_t length = strlen($1);
  $result = (*jenv)->NewByteArray(jenv, length < INT32_MAX ? (jsize)length : INT32_MAX);
  if ($result != NULL) (*jenv)->SetByteArrayRegion(jenv, $result, 0, length, (const jbyte*)$1);
%}
%typemap(javaout) const char* {
    return Utf8.decode($jnicall);
  }

/* A direct buffer onto the elements of a contiguous tensor. */
%typemap(in, numinputs=0) JNIEnv* environment "$1 = jenv;"
%inline %{
static jobject java_buffer_onto(JNIEnv* environment, const tsr_tensor* x, int32_t bytes) {
  return (*environment)->NewDirectByteBuffer(environment, tsr_data(x), bytes);
}
%}
