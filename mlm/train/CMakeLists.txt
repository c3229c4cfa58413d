# TORCH_ROOT may name a libtorch other than the system's, such as one with CUDA.
find_path(TORCH_INCLUDE_DIR torch/csrc/api/include/torch/torch.h HINTS ${TORCH_ROOT}/include)
find_library(TORCH_CPU_LIBRARY torch_cpu HINTS ${TORCH_ROOT}/lib)
find_library(C10_LIBRARY c10 HINTS ${TORCH_ROOT}/lib)
find_library(TORCH_CUDA_LIBRARY torch_cuda HINTS ${TORCH_ROOT}/lib)
find_program(CXX_COMPILER NAMES $ENV{CXX} c++ g++ clang++)
if(NOT TORCH_INCLUDE_DIR OR NOT TORCH_CPU_LIBRARY OR NOT C10_LIBRARY OR NOT CXX_COMPILER)
  message(STATUS "libtorch or a C++ compiler was not found, so loopjury-train is left out")
  return()
endif()

enable_language(CXX)
add_library(network STATIC network.cpp binary_layers.cpp)
target_include_directories(network SYSTEM PRIVATE ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
target_link_libraries(network PUBLIC PkgConfig::GLIB ${TORCH_CPU_LIBRARY} ${C10_LIBRARY} stdc++)
# A libtorch may bring a newer C++ library than the compiler's.
get_filename_component(torch_folder ${TORCH_CPU_LIBRARY} DIRECTORY)
target_link_directories(network PUBLIC ${torch_folder})
target_compile_options(network PRIVATE -O1 -g0)

file(STRINGS ${TORCH_INCLUDE_DIR}/torch/csrc/api/include/torch/version.h is_first_series REGEX "VERSION_MAJOR 1$")
set_target_properties(network PROPERTIES CXX_STANDARD 20)
if(is_first_series)
  set_target_properties(network PROPERTIES CXX_STANDARD 17)
endif()

# Nothing names a symbol of the CUDA library: it registers its device when it is loaded.
if(TORCH_CUDA_LIBRARY)
  target_link_libraries(network PUBLIC -Wl,--push-state,--no-as-needed ${TORCH_CUDA_LIBRARY} -Wl,--pop-state)
endif()

add_executable(loopjury-train main.c training.c)
target_link_libraries(loopjury-train PRIVATE internals network)
target_link_options(loopjury-train PRIVATE -Wl,--as-needed)
set_target_properties(loopjury-train PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)

