add_library(support STATIC support.c)
target_link_libraries(support PUBLIC PkgConfig::GLIB PkgConfig::CJSON)
target_compile_definitions(support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}" LOOPJURY="$<TARGET_FILE:loopjury>")

# ROOM/test_NAME.c becomes the program test_NAME, and the test NAME.
function(add_program_tests room)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  foreach(name ${arg_UNPARSED_ARGUMENTS})
    add_executable(test_${name} ${room}/test_${name}.c)
    target_link_libraries(test_${name} PRIVATE support ${arg_LINK})
    add_dependencies(test_${name} loopjury)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT G_SLICE=always-malloc) # so that ASan sees GLib's memory
  endforeach()
endfunction()

add_program_tests(analysis cases LINK library)
add_program_tests(analysis directives openmp_table programs solver LINK internals)
add_program_tests(mlm binary corpus hardware kernels model tokens LINK internals)
add_program_tests(fusion formats fusion page stored LINK internals)
add_program_tests(cli annotate audit check eval faults project scale scan spelling LINK internals)
target_sources(test_page PRIVATE browser.c)
target_compile_definitions(test_corpus PRIVATE EXERCISES="$<TARGET_FILE:exercises>")
target_compile_definitions(test_model PRIVATE UNCERTAINTY="$<TARGET_FILE:uncertainty>")
add_dependencies(test_corpus exercises)
add_dependencies(test_model uncertainty)
if(TARGET network)
  add_program_tests(mlm training LINK internals network)
  add_dependencies(test_training loopjury-train)
endif()

set(objects "")
foreach(target frontend analysis mlm fusion cli internals kernels_portable kernels_avx2 kernels_avx512 network loopjury-train)
  if(TARGET ${target})
    string(APPEND objects "$<JOIN:$<TARGET_OBJECTS:${target}>,\n>\n")
  endif()
endforeach()
file(GENERATE OUTPUT objects.txt CONTENT "${objects}")
add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
add_test(NAME planted-violations COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plant-violations.sh ${PROJECT_BINARY_DIR})

add_test(NAME oracle COMMAND oracle --loops 2000)
set_tests_properties(oracle PROPERTIES ENVIRONMENT G_SLICE=always-malloc)
find_program(JQ jq)
if(JQ)
  add_test(NAME verdicts COMMAND ${PROJECT_SOURCE_DIR}/bench/verdicts.sh ${PROJECT_SOURCE_DIR}/docs/examples/tour.c)
  set_tests_properties(verdicts PROPERTIES ENVIRONMENT "LOOPJURY=$<TARGET_FILE:loopjury>;G_SLICE=always-malloc"
    PASS_REGULAR_EXPRESSION "elsewhere: 4 loops, 25% parallel, 25% conditional, 50% sequential, 0% unknown.*unknown-call")
endif()
if(NOT LOOPJURY_SANITIZE)
  add_test(NAME planted-faults COMMAND ${PROJECT_SOURCE_DIR}/bench/plant-faults.sh ${PROJECT_BINARY_DIR})
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
  add_test(NAME benches COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/benches.sh ${PROJECT_BINARY_DIR})
  add_test(NAME speed COMMAND ${PROJECT_SOURCE_DIR}/bench/speed.sh ${PROJECT_SOURCE_DIR}/docs/examples)
  set_tests_properties(speed PROPERTIES ENVIRONMENT "LOOPJURY=$<TARGET_FILE:loopjury>;RUNS=1"
    PASS_REGULAR_EXPRESSION "the floor.* 1.00 .*Polly" FAIL_REGULAR_EXPRESSION failed)
endif()

add_library(fuzz_entry OBJECT fuzz.c)
target_link_libraries(fuzz_entry PUBLIC internals)
if(LOOPJURY_FUZZ)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_entry)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

# These programs are only read by the tests. Compiling them shows that they are valid C, and gives clang-tidy flags.
file(GLOB programs CONFIGURE_DEPENDS cases/*.c cases/*/*.c directives/*.c directives/*/*.c formats/*.c programs/*.c
  programs/*/*.c
  ${PROJECT_SOURCE_DIR}/docs/examples/*.c)
list(FILTER programs EXCLUDE REGEX "programs/spellings/") # GCC 12 lacks some of those
add_library(programs OBJECT ${programs})
target_compile_options(programs PRIVATE -w -O0 -fopenmp -fno-sanitize=all -DSHIFT=1)
set_target_properties(programs PROPERTIES C_EXTENSIONS ON)
