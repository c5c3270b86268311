set(system_libraries advapi32 ntdll)
