set(system_libraries synchronization advapi32 ntdll)
