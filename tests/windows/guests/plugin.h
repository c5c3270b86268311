/* A plugin that does all its work in DllMain, under the loader's lock, as static objects would. */
#pragma once

#include <windows.h>

/* Loading it makes a context and gives that work. Unloading it does so with a second context too,
 * and releases both. */
#define PLUGIN_FILE L"windows_plugin.dll"

/* Its one function, "use". It gives the first context more work. If both results are right at
 * unloading, the plugin creates the file `witness`. */
typedef BOOL (*UsePlugin)(const char* witness);
