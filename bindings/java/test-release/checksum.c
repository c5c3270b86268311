/* Stands in for a JVM, which neither Debian nor conda-forge has for musl. It loads the wrapper that
 * it is given and calls it through JNI. It prints the demo's checksum, and copies its own mappings
 * to a file, from which the jar must choose that wrapper. */
#include <dlfcn.h>
#include <inttypes.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tensor.h>

#include "shims.h"

static void* wrapper;

static void require(int condition, const char* complaint) {
  if (condition) return;
  fprintf(stderr, "error: %s\n", complaint);
  exit(1);
}

/* Here a Java array is a C array. */
static void get_longs(JNIEnv* jni, jlongArray array, jsize start, jsize count, jlong* to) {
  (void)jni;
  memcpy(to, (const jlong*)array + start, count * sizeof(*to));
}

static void set_longs(JNIEnv* jni, jlongArray array, jsize start, jsize count, const jlong* from) {
  (void)jni;
  memcpy((jlong*)array + start, from, count * sizeof(*from));
}

static void get_ints(JNIEnv* jni, jintArray array, jsize start, jsize count, jint* to) {
  (void)jni;
  memcpy(to, (const jint*)array + start, count * sizeof(*to));
}

static JNIEnv functions = &(struct JNINativeInterface_){.GetLongArrayRegion = get_longs,
                                                        .SetLongArrayRegion = set_longs,
                                                        .GetIntArrayRegion = get_ints};

static void* find(const char* name) {
  void* function = dlsym(wrapper, name);
  require(function != NULL, name);
  return function;
}

/* NATIVE(RESULT, NAME, PARAMETER...) is a native method. In its name, JNI writes _ as _1. */
#define NATIVE(Result, name, ...) \
  ((Result(*)(JNIEnv*, jclass, __VA_ARGS__))find("Java_libtensor_NativeJNI_" #name))

static jlong checked(jlong result) {
  require((result & 1) == 0, "a call failed");
  return result;
}

static jlong normals(jlong context, jlong rows, jlong columns, jlong stream) {
  const jlong x = checked(NATIVE(jlong, tsr_1empty, jlong, jint, jlong*, jint)(
      &functions, NULL, context, TSR_FLOAT32, (jlong[]){rows, columns}, 2));
  const jlong rng = checked(
      NATIVE(jlong, tsr_1rng_1create, jlong, jlong, jlong)(&functions, NULL, context, 42, stream));
  checked(NATIVE(jlong, tsr_1fill_1normal, jlong, jlong, jdouble, jdouble, jlong)(
      &functions, NULL, context, rng, 0, 1, x));
  return x;
}

static jlong add(jlong context, jlong a, jlong b) {
  return NATIVE(jlong, tsr_1binary, jlong, jint, jlong, jlong)(&functions, NULL, context, TSR_ADD,
                                                               a, b);
}

static uint64_t hashed(uint64_t hash, jlong x) {
  jlong facts[SHIM_SHAPE];
  NATIVE(void, shim_1describe, jlong, jlong*, jint)(&functions, NULL, x, facts, SHIM_SHAPE);
  const uint8_t* bytes = NULL;
  memcpy((void*)&bytes, &facts[SHIM_DATA], sizeof(bytes));
  for (size_t i = 0; i < facts[SHIM_SIZE] * sizeof(float); ++i) {
    hash = (hash ^ bytes[i]) * 0x100000001b3;
  }
  return hash;
}

static void copy_mappings(const char* path) {
  FILE* from = fopen("/proc/self/maps", "r");
  FILE* to = fopen(path, "w");
  require(from != NULL && to != NULL, "cannot copy the mappings");
  for (int byte = fgetc(from); byte != EOF; byte = fgetc(from)) fputc(byte, to);
  fclose(from);
  fclose(to);
}

int main(int count, char** arguments) {
  require(count == 3, "usage: checksum WRAPPER MAPPINGS");
  copy_mappings(arguments[2]);
  wrapper = dlopen(arguments[1], RTLD_LAZY);
  require(wrapper != NULL, dlerror());
  require(dlsym(wrapper, "tsr_version") == NULL, "the wrapper exports its core");

  const jlong context = checked(NATIVE(jlong, shim_1context_1create, jint, jint, jint, jlong)(
      &functions, NULL, 2, TSR_BACKEND_AUTOMATIC, 0, 0));
  const jlong fill = normals(context, 512, 1000, 0);
  require((add(context, fill, normals(context, 1, 3, 0)) & 1) != 0, "a mismatch was no error");
  const jlong shifted = checked(add(context, fill, normals(context, 1, 1000, 1)));
  const jlong sums = checked(NATIVE(jlong, tsr_1reduce, jlong, jint, jlong, jint*, jint, jint)(
      &functions, NULL, context, TSR_SUM, shifted, (jint[]){1}, 1, 0));
  const uint64_t hash = hashed(hashed(hashed(0xcbf29ce484222325, fill), shifted), sums);
  printf("checksum: %016" PRIx64 "\n", hash);
  return dlclose(wrapper);
}
