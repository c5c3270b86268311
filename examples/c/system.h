/* The little that the C examples need of the system. */
#ifndef EXAMPLES_SYSTEM_H
#define EXAMPLES_SYSTEM_H

#if defined(_WIN32)
#include <stdint.h>
#include <windows.h>

static inline void* open_library(const char* path) { return LoadLibraryA(path); }
static inline void close_library(void* library) { FreeLibrary(library); }
static inline const char* loader_error(void) { return "cannot load the library"; }

static inline void* find_symbol(void* library, const char* name) {
  return (void*)(uintptr_t)GetProcAddress(library, name);
}

static inline double monotonic_seconds(void) {
  LARGE_INTEGER ticks;
  LARGE_INTEGER each_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&each_second);
  return (double)ticks.QuadPart / (double)each_second.QuadPart;
}
#else
#include <dlfcn.h>
#include <time.h>

static inline void* open_library(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }
static inline void close_library(void* library) { dlclose(library); }
static inline const char* loader_error(void) { return dlerror(); }
static inline void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

static inline double monotonic_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
#endif

#endif
