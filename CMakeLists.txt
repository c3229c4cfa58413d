cmake_minimum_required(VERSION 3.20)
project(loopjury VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "Proves which C and C++ loops can run in parallel, and finds OpenMP races")

option(LOOPJURY_TRAINER "Build loopjury-train where libtorch is found" ON)
option(LOOPJURY_SANITIZE "Build with ASan and UBSan" OFF)
option(LOOPJURY_FUZZ "Build tests/fuzz for libFuzzer, with Clang" OFF)
option(LOOPJURY_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(ISL REQUIRED IMPORTED_TARGET isl)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

# find_package(Clang) fails on Debian, whose package names files that are not installed.
set(clang_roots /usr/lib/llvm-19 /usr/lib/llvm-20 /usr/lib/llvm-18 /usr/lib/llvm-17)
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS ${clang_roots} PATH_SUFFIXES include REQUIRED)
find_library(CLANG_LIBRARY clang HINTS ${CLANG_INCLUDE_DIR}/../lib REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE LOOPJURY_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${LOOPJURY_WERROR}>:-Werror>)
if(LOOPJURY_SANITIZE)
  add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1> -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(LOOPJURY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

foreach(part frontend analysis mlm fusion cli)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.c ${part}/*/*.c ${part}/cxx/*/*.c)
  list(FILTER sources EXCLUDE REGEX "/mlm/(train|kernels)/[^/]*$")
  add_library(${part} OBJECT ${sources})
  target_link_libraries(${part} PUBLIC PkgConfig::GLIB m)
endforeach()
target_include_directories(frontend SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_link_libraries(frontend PUBLIC ${CLANG_LIBRARY})
target_link_libraries(analysis PUBLIC PkgConfig::ISL)
foreach(part mlm fusion cli)
  target_link_libraries(${part} PUBLIC PkgConfig::CJSON)
endforeach()

set(shipped_model ${PROJECT_SOURCE_DIR}/mlm/model/loopjury.safetensors)
file(GLOB shipped_models mlm/model/*.safetensors)
set_source_files_properties(mlm/model/shipped.c PROPERTIES
  COMPILE_DEFINITIONS SHIPPED_MODELS="${PROJECT_SOURCE_DIR}/mlm/model/" OBJECT_DEPENDS "${shipped_models}")
file(GLOB library_data CONFIGURE_DEPENDS frontend/contract/library/*.ini)
set_source_files_properties(frontend/contract/shipped.c PROPERTIES
  COMPILE_DEFINITIONS LIBRARY_DATA="${PROJECT_SOURCE_DIR}/frontend/contract/library/" OBJECT_DEPENDS "${library_data}")
file(GLOB verilog_parts CONFIGURE_DEPENDS mlm/hardware/verilog/*.v)
set_source_files_properties(mlm/hardware/package.c PROPERTIES
  COMPILE_DEFINITIONS VERILOG_PARTS="${PROJECT_SOURCE_DIR}/mlm/hardware/verilog/" OBJECT_DEPENDS "${verilog_parts}")
file(GLOB page_parts CONFIGURE_DEPENDS fusion/html/*.css fusion/html/*.js)
set_source_files_properties(fusion/html/html.c PROPERTIES
  COMPILE_DEFINITIONS PAGE_PARTS="${PROJECT_SOURCE_DIR}/fusion/html/" OBJECT_DEPENDS "${page_parts}")
set_source_files_properties(fusion/mark/tables.c PROPERTIES
  COMPILE_DEFINITIONS MARKS_HEADER="${PROJECT_SOURCE_DIR}/runtime/marks.h" OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/marks.h)
file(RELATIVE_PATH installed_runtime ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/loopjury)
set_source_files_properties(cli/commands/cc.c PROPERTIES COMPILE_DEFINITIONS INSTALLED_RUNTIME="${installed_runtime}")
set_source_files_properties(mlm/infer/bayesian_head.c mlm/integer/graph.c PROPERTIES COMPILE_OPTIONS -O3)

add_library(kernels STATIC)
function(add_kernels kind)
  add_library(kernels_${kind} OBJECT mlm/kernels/integers.c)
  if(NOT kind STREQUAL vnni)
    target_sources(kernels_${kind} PRIVATE mlm/kernels/floats.c mlm/kernels/bits.c mlm/kernels/encoder.c)
  endif()
  target_compile_definitions(kernels_${kind} PRIVATE KIND=${kind})
  target_compile_options(kernels_${kind} PRIVATE -O3 -ffp-contract=fast -fno-trapping-math -fno-math-errno -fopenmp-simd ${ARGN})
  target_link_libraries(kernels_${kind} PRIVATE PkgConfig::GLIB)
  target_sources(kernels PRIVATE $<TARGET_OBJECTS:kernels_${kind}>)
endfunction()
set_source_files_properties(mlm/kernels/integers.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_kernels(avx2 -mavx2 -mfma)
  add_kernels(avx512 -mavx512f -mavx512bw -mavx512vl -mfma)
  add_kernels(vnni -mavx512f -mavx512bw -mavx512vl -mavx512vnni)
endif()
target_sources(mlm PRIVATE mlm/kernels/dispatch.c)
target_link_libraries(mlm PUBLIC kernels)

# The programs and the tests link everything; the shared library shows only include/loopjury.h.
add_library(internals STATIC mlm/train/options.c mlm/train/dataset.c mlm/train/batch.c mlm/train/calibrate.c
  mlm/train/distil.c)
target_link_libraries(internals PUBLIC frontend analysis mlm fusion)

add_library(library SHARED)
target_link_libraries(library PRIVATE frontend analysis mlm fusion)
target_include_directories(library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(library PROPERTIES OUTPUT_NAME loopjury EXPORT_NAME loopjury SOVERSION 0
  PUBLIC_HEADER ${PROJECT_SOURCE_DIR}/include/loopjury.h)

add_executable(loopjury)
target_link_libraries(loopjury PRIVATE cli internals Threads::Threads)

# Inlining across the prover's files saves an eighth of its time. The other programs link the plain code.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT LOOPJURY_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  target_compile_options(frontend PRIVATE -flto -ffat-lto-objects)
  target_compile_options(analysis PRIVATE -O3 -flto -ffat-lto-objects)
  target_link_options(loopjury PRIVATE -flto=auto)
  target_link_options(library PRIVATE -flto=auto)
  add_link_options(-fno-lto)
endif()

add_subdirectory(runtime)
if(LOOPJURY_TRAINER)
  add_subdirectory(mlm/train)
endif()

add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
