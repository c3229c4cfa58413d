# Generated programs link this, so it has no sanitizer.
add_library(oracle_runtime STATIC oracle/runtime.c oracle/trace.c)
target_compile_options(oracle_runtime PRIVATE -O2 -fno-sanitize=all)

add_executable(oracle oracle/main.c oracle/batch.c oracle/grammar.c expand.c)
target_link_libraries(oracle PRIVATE PkgConfig::GLIB PkgConfig::CJSON)
target_compile_definitions(oracle PRIVATE LOOPJURY="$<TARGET_FILE:loopjury>"
  ORACLE_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/oracle" ORACLE_RUNTIME="$<TARGET_FILE:oracle_runtime>")
add_dependencies(oracle loopjury oracle_runtime)

foreach(name throughput uncertainty windows)
  add_executable(${name} ${name}.c loops.c)
  target_link_libraries(${name} PRIVATE internals)
endforeach()

add_executable(exercises exercises/main.c exercises/grammar.c expand.c)
target_link_libraries(exercises PRIVATE PkgConfig::GLIB)

pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
if(TARGET network AND OPENBLAS_FOUND)
  add_executable(products products.c)
  target_link_libraries(products PRIVATE PkgConfig::OPENBLAS internals network)
endif()
