# For CMAKE_PROJECT_INCLUDE, when cross-compiling for macOS.

# CMake asks the running system whether macOS has run paths.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)

# zig's own linker takes no list of exports, and would offer our operator new to the whole process.
string(REPLACE <CMAKE_CXX_COMPILER> "\"${tools}/link\"" CMAKE_CXX_CREATE_SHARED_LIBRARY "${CMAKE_CXX_CREATE_SHARED_LIBRARY}")
