# Writes libtensor.pc and libtensor-static.pc to `folder`. `run_path` is a flag for the shared library, or empty.
function(tensor_write_pkg_config folder libdir includedir run_path)
  set(template "${PROJECT_SOURCE_DIR}/cmake/libtensor.pc.in")
  set(name libtensor)
  set(link_flags "${run_path} -ltensor")
  configure_file("${template}" "${folder}/${name}.pc" @ONLY)

  set(name libtensor-static)
  set(link_flags tensor_static ${system_libraries})
  list(TRANSFORM link_flags PREPEND " -l")
  list(JOIN link_flags "" link_flags)
  configure_file("${template}" "${folder}/${name}.pc" @ONLY)
endfunction()
