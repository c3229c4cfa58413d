# Users' programs link the stub and load the library, so neither has a sanitizer or needs more than the C library.
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX sanitize)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}" LINK_OPTIONS "")

add_library(stub STATIC stub/hooks.c stub/libc.c stub/marks.c)
target_compile_options(stub PRIVATE -O2 -g0 -fno-lto -U_FORTIFY_SOURCE)

file(GLOB sources CONFIGURE_DEPENDS observer/*.c)
add_library(observer MODULE ${sources})
target_compile_options(observer PRIVATE -O2 $<$<C_COMPILER_ID:GNU>:-flto>)
target_link_options(observer PRIVATE $<$<C_COMPILER_ID:GNU>:-flto=auto>)

set_target_properties(stub PROPERTIES OUTPUT_NAME loopjury-stub)
set_target_properties(observer PROPERTIES OUTPUT_NAME loopjury-runtime)
add_dependencies(loopjury stub observer)
