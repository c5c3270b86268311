/* How arrays, host memory and text cross to Java. bindings/java/natives.sh names the module Native
 * and makes every generated class private to its package. */

%javaconst(1);
%pragma(java) jniclasscode=%{
  static {
    NativeLibrary.load();
  }
%}

%{
#include <string.h>

#include "fence.h" /* from the target's folder in src/platform */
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

/* An array and the count before it are one argument. Each call back into the JVM costs more than the
 * crossing, so Java passes the length along, and a short array is copied to the stack. */
%define JAVA_COUNTED_ARRAY(Pattern, element, Element, count_of_null)
%typemap(jni) Pattern %{j##element##Array $1_name_array, jint%}
%typemap(jtype) Pattern %{element[] $1_name_array, int%}
%typemap(jstype) Pattern %{element[]%}
%typemap(javain) Pattern %{$javainput, $javainput == null ? count_of_null : $javainput.length%}
%typemap(in) Pattern (j##element few[TSR_MAX_RANK]) %{
  $1 = $input;
  if ($input > TSR_MAX_RANK) {
    $2 = ($2_ltype)(*jenv)->Get##Element##ArrayElements(jenv, $1_name_array, NULL);
    if ($2 == NULL) return $null;
  } else if ($1_name_array != NULL) {
    if ($input > 0) (*jenv)->Get##Element##ArrayRegion(jenv, $1_name_array, 0, $input, few);
    $2 = ($2_ltype)few;
  }
%}
%typemap(freearg) Pattern %{
  if ($1 > TSR_MAX_RANK) {
    (*jenv)->Release##Element##ArrayElements(jenv, $1_name_array, (void*)$2, JNI_ABORT);
  }
%}
%enddef

JAVA_ARRAY(const int64_t*, "jlongArray", "long[]", Long)
JAVA_COUNTED_ARRAY((int32_t axis_count, const int32_t* axes), int, Int, TSR_ALL_AXES)
JAVA_COUNTED_ARRAY((size_t count, tsr_tensor* const* tensors), long, Long, 0)

/* A list that must be there, though it may be empty. Handles are as wide as a long. */
%define TENSOR_INT64S(Pattern, noun)
JAVA_COUNTED_ARRAY(Pattern, long, Long, 0)
%typemap(javain) Pattern %{$javainput, java.util.Objects.requireNonNull($javainput, noun).length%}
%enddef

%define TENSOR_TENSORS(Pattern, noun) TENSOR_INT64S(Pattern, noun) %enddef

/* The caller receives as many facts as its array holds. */
JAVA_TYPE(int64_t* facts, "jlongArray fact_array, jint", "long[] fact_array, int")
%typemap(jstype) int64_t* facts "long[]"
%typemap(javain) int64_t* facts "$javainput, java.lang.Math.min($javainput.length, SHIM_MOST_FACTS)"
%typemap(in) int64_t* facts (int64_t all[SHIM_MOST_FACTS]) "$1 = memset(all, 0, $input * sizeof(*all));"
%typemap(argout) int64_t* facts "(*jenv)->SetLongArrayRegion(jenv, fact_array, 0, $input, (const jlong*)$1);"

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

/* A file's name is bytes already, and need not be text. */
JAVA_ARRAY(const char* path, "jbyteArray", "byte[]", Byte)

/* A direct buffer onto the elements of a contiguous tensor. */
%typemap(in, numinputs=0) JNIEnv* environment "$1 = jenv;"
%inline %{
static jobject java_buffer_onto(JNIEnv* environment, const tsr_tensor* x, int32_t bytes) {
  return (*environment)->NewDirectByteBuffer(environment, tsr_data(x), bytes);
}
%}

/* An element of 4 or 8 bytes, as a signed integer. */
%inline %{
static int64_t java_load(int64_t address, int32_t bytes) {
  return bytes == 8 ? *(const int64_t*)address : *(const int32_t*)address;
}

static void java_store(int64_t address, int32_t bytes, int64_t bits) {
  if (bytes == 8) {
    *(int64_t*)address = bits;
  } else {
    *(int32_t*)address = (int32_t)bits;
  }
}
%}

/* Copies between a range of an array and memory, without the cost of pinning. A type is named by its
 * letter in the JVM's descriptors. */
%{
#define JAVA_REGION(letter, Element)                                                              \
  case letter:                                                                                    \
    if (to_array) {                                                                               \
      jni->Set##Element##ArrayRegion(environment, array, offset, length, (const void*)address);   \
    } else {                                                                                      \
      jni->Get##Element##ArrayRegion(environment, array, offset, length, (void*)address);         \
    }                                                                                             \
    break;
%}
%inline %{
static void java_copy(JNIEnv* environment, int32_t type, jobject array, int32_t offset,
                      int32_t length, int64_t address, int32_t to_array) {
  const JNIEnv jni = *environment;
  switch (type) {
    JAVA_REGION('B', Byte)
    JAVA_REGION('S', Short)
    JAVA_REGION('I', Int)
    JAVA_REGION('J', Long)
    JAVA_REGION('F', Float)
    JAVA_REGION('D', Double)
  }
}
%}

/* Java has no fence on every thread, and a biased Handle needs one. */
int can_fence_threads(void);
int fence_threads(void);

/* The lookup with which the JDK reaches its own members, as JNI may. Arenas.java says why. */
%inline %{
static jobject java_jdk_lookup(JNIEnv* environment) {
  const JNIEnv jni = *environment;
  const jclass type = jni->FindClass(environment, "java/lang/invoke/MethodHandles$Lookup");
  if (type == NULL) return NULL;
  const jfieldID field = jni->GetStaticFieldID(environment, type, "IMPL_LOOKUP",
                                               "Ljava/lang/invoke/MethodHandles$Lookup;");
  if (field != NULL) return jni->GetStaticObjectField(environment, type, field);
  jni->ExceptionClear(environment);
  return NULL;
}
%}

/* What a class loader leaves open, as in static fields, is freed when the JVM unloads this library.
 * No Java of ours can run by then, so OpenHandles.java lists it in two arrays, which it
 * describes. */
%{
static jlongArray java_open_objects;
static jobjectArray java_open_buffers;
%}
%inline %{
enum {
  JAVA_TENSOR,
  JAVA_SPARSE,
  JAVA_RNG,
  JAVA_FACTOR,
  JAVA_PROGRAM,
  JAVA_ARCHIVE,
  JAVA_CONTEXT,
  JAVA_MONITOR
};

static void java_release_at_unload(JNIEnv* environment, jlongArray objects, jobjectArray buffers) {
  const JNIEnv jni = *environment;
  jni->DeleteGlobalRef(environment, java_open_objects);
  jni->DeleteGlobalRef(environment, java_open_buffers);
  java_open_objects = jni->NewGlobalRef(environment, objects);
  java_open_buffers = jni->NewGlobalRef(environment, buffers);
}
%}
%{
static void java_release(jlong kind, void* object) {
  switch (kind) {
    case JAVA_TENSOR: tsr_release(object); break;
    case JAVA_SPARSE: tsr_sparse_release(object); break;
    case JAVA_RNG: tsr_rng_release(object); break;
    case JAVA_FACTOR: tsr_factor_release(object); break;
    case JAVA_PROGRAM: tsr_program_release(object); break;
    case JAVA_ARCHIVE: tsr_npz_release(object); break;
    case JAVA_CONTEXT: tsr_context_release(object); break;
    case JAVA_MONITOR: shim_monitor_release(object); break;
  }
}

/* If the host still holds a buffer onto a tensor, the memory under it must stay for good. */
static int java_keep_for_host(JNIEnv* environment, jsize slot) {
  const JNIEnv jni = *environment;
  const jobjectArray pair = jni->GetObjectArrayElement(environment, java_open_buffers, slot);
  if (pair == NULL) return 0;
  const jobject buffer = jni->GetObjectArrayElement(environment, pair, 0);
  const jmethodID refers_to = jni->GetMethodID(
      environment, jni->GetObjectClass(environment, buffer), "refersTo", "(Ljava/lang/Object;)Z");
  const int is_held = !jni->CallBooleanMethod(environment, buffer, refers_to, NULL);
  jni->ExceptionClear(environment);
  if (is_held) jni->NewGlobalRef(environment, pair);
  return is_held;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM* machine, void* reserved) {
  JNIEnv* environment = NULL;
  (*machine)->GetEnv(machine, (void**)&environment, JNI_VERSION_1_8);
  if (environment == NULL || java_open_objects == NULL || java_open_buffers == NULL) return;
  const JNIEnv jni = *environment;
  const jsize slots = jni->GetArrayLength(environment, java_open_buffers);
  for (jsize slot = 0; slot < slots; ++slot) {
    jlong words[2];
    jni->GetLongArrayRegion(environment, java_open_objects, 2 * slot, 2, words);
    if (words[1] == 0 || jni->PushLocalFrame(environment, 4) != 0) continue;
    if (!java_keep_for_host(environment, slot)) java_release(words[0], (void*)(intptr_t)words[1]);
    jni->PopLocalFrame(environment, NULL);
  }
  while (shim_take_returned_loan() != 0) {
  }
  java_release_at_unload(environment, NULL, NULL);
  /* musl never unloads a library, so this one would keep its cache. */
  tsr_context_trim(NULL);
}
%}
