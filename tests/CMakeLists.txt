add_library(support STATIC support.c)
target_link_libraries(support PUBLIC PkgConfig::GLIB PkgConfig::CJSON)
target_compile_definitions(support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}" LOOPJURY="$<TARGET_FILE:loopjury>")

function(add_program_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE support ${ARGN})
  add_dependencies(test_${name} loopjury)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT G_SLICE=always-malloc) # so that ASan sees GLib's memory
endfunction()

add_program_test(cases library)
foreach(name check corpus directives formats fusion project model scan tokens)
  add_program_test(${name} internals)
endforeach()
if(TARGET network)
  add_program_test(training internals network)
  add_dependencies(test_training loopjury-train)
endif()

add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${PROJECT_SOURCE_DIR})
add_test(NAME oracle COMMAND oracle --loops 2000)
set_tests_properties(oracle PROPERTIES ENVIRONMENT G_SLICE=always-malloc)
find_program(JQ jq)
if(JQ)
  add_test(NAME verdicts COMMAND ${PROJECT_SOURCE_DIR}/bench/verdicts.sh ${PROJECT_SOURCE_DIR}/docs/examples)
  set_tests_properties(verdicts PROPERTIES ENVIRONMENT "LOOPJURY=$<TARGET_FILE:loopjury>;G_SLICE=always-malloc"
    PASS_REGULAR_EXPRESSION "elsewhere: 4 loops, 25% parallel, 25% conditional, 50% sequential, 0% unknown.*unknown-call")
endif()
if(NOT LOOPJURY_SANITIZE)
  add_test(NAME planted-faults COMMAND ${PROJECT_SOURCE_DIR}/bench/plant-faults.sh ${PROJECT_BINARY_DIR})
endif()

# These programs are only read by the tests. Compiling them shows that they are valid C, and gives clang-tidy flags.
file(GLOB programs CONFIGURE_DEPENDS cases/*.c directives/*.c ${PROJECT_SOURCE_DIR}/docs/examples/*.c)
add_library(programs OBJECT ${programs})
target_compile_options(programs PRIVATE -w -O0 -fopenmp -fno-sanitize=all -DSHIFT=1)
set_target_properties(programs PROPERTIES C_EXTENSIONS ON)
