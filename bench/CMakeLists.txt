# Generated programs link these, so they have no sanitizer. A fortified longjmp cannot leave a coroutine.
function(add_oracle_runtime name)
  list(TRANSFORM ARGN PREPEND oracle/runtime/)
  add_library(${name} STATIC oracle/runtime/inputs.c oracle/runtime/hooks.c $<TARGET_OBJECTS:stub> ${ARGN})
  target_compile_options(${name} PRIVATE -O2 -fno-sanitize=all -U_FORTIFY_SOURCE)
  string(TOUPPER ${name} macro)
  target_compile_definitions(oracle PRIVATE ${macro}="$<TARGET_FILE:${name}>")
  add_dependencies(oracle ${name})
endfunction()

find_program(CLANG_PROGRAM NAMES clang-19 clang)
add_executable(oracle oracle/main.c oracle/batch.c oracle/loop_batch.c oracle/loop_grammar.c oracle/directive_batch.c
  oracle/directive_grammar.c oracle/assumptions.c oracle/cxx_form.c oracle/helpers.c oracle/layout.c expand.c)
target_link_libraries(oracle PRIVATE PkgConfig::GLIB PkgConfig::CJSON)
target_compile_definitions(oracle PRIVATE LOOPJURY="$<TARGET_FILE:loopjury>" ORACLE_CLANG="${CLANG_PROGRAM}"
  ORACLE_HEADERS="${CMAKE_CURRENT_SOURCE_DIR}/oracle/runtime")
add_dependencies(oracle loopjury)
add_oracle_runtime(loop_runtime run_loops.c loop_trace.c)
file(GLOB shadow_memory ../runtime/observer/*.c)
list(FILTER shadow_memory EXCLUDE REGEX "/(observer|trace_file).c$")
target_sources(loop_runtime PRIVATE ${shadow_memory})
add_oracle_runtime(simulated_runtime run_directives.c team.c races.c gomp.c kmpc.c)
add_oracle_runtime(real_runtime run_directives.c real_team.c)

add_library(task_driver STATIC tasks/runtime/driver.c)
add_library(task_runtime STATIC tasks/runtime/segments.c tasks/runtime/tasks.c tasks/runtime/doacross.c)
foreach(name task_driver task_runtime)
  target_compile_options(${name} PRIVATE -fno-sanitize=all -fno-lto -fno-omit-frame-pointer)
endforeach()
find_library(OFFLOAD_LIBRARY omptarget HINTS ${CLANG_INCLUDE_DIR}/../lib)
get_filename_component(offload_libraries "${OFFLOAD_LIBRARY}" DIRECTORY)
add_executable(task-oracle tasks/main.c tasks/task_grammar.c tasks/device_grammar.c expand.c)
target_link_libraries(task-oracle PRIVATE PkgConfig::GLIB PkgConfig::CJSON)
target_compile_definitions(task-oracle PRIVATE LOOPJURY="$<TARGET_FILE:loopjury>" ORACLE_CLANG="${CLANG_PROGRAM}"
  OFFLOAD_TARGET="${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu" OFFLOAD_LIBRARIES="${offload_libraries}"
  DRIVER="$<TARGET_FILE:task_driver>" TASK_RUNTIME="$<TARGET_FILE:task_runtime>")
add_dependencies(task-oracle loopjury task_driver task_runtime)

add_executable(rewrite-oracle rewrites/main.c rewrites/kernel.c rewrites/schedule.c)
target_link_libraries(rewrite-oracle PRIVATE PkgConfig::GLIB PkgConfig::CJSON PkgConfig::ISL ${CMAKE_DL_LIBS} m)
target_compile_definitions(rewrite-oracle PRIVATE LOOPJURY="$<TARGET_FILE:loopjury>")
add_dependencies(rewrite-oracle loopjury)

# With these, one changed file of analysis/ becomes a loopjury: its object hides the one in the archive.
set(planting_flags -w -fno-lto -D_GNU_SOURCE -I${PROJECT_SOURCE_DIR} ${GLIB_CFLAGS} ${ISL_CFLAGS} $<TARGET_OBJECTS:cli>
  $<TARGET_FILE:internals> $<TARGET_FILE:kernels> ${CLANG_LIBRARY} ${GLIB_LDFLAGS} ${ISL_LDFLAGS} ${CJSON_LDFLAGS} -lm -pthread)
file(GENERATE OUTPUT planting-flags.txt CONTENT "$<JOIN:${planting_flags},\n>\n")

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
