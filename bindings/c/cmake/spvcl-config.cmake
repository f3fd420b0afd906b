# find_package(spvcl) gives the targets spvcl::shared and spvcl::static. Paths are relative to this file, so the
# package can be moved.

if(TARGET spvcl::shared)
    return()
endif()

get_filename_component(_spvcl_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(spvcl::shared SHARED IMPORTED)
set_target_properties(spvcl::shared PROPERTIES
    IMPORTED_LOCATION "${_spvcl_prefix}/lib/libspvcl.so"
    IMPORTED_SONAME libspvcl.so
    INTERFACE_INCLUDE_DIRECTORIES "${_spvcl_prefix}/include")

# The libraries are those that Rust's standard library needs.
add_library(spvcl::static STATIC IMPORTED)
set_target_properties(spvcl::static PROPERTIES
    IMPORTED_LOCATION "${_spvcl_prefix}/lib/libspvcl.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_spvcl_prefix}/include"
    INTERFACE_LINK_LIBRARIES "util;rt;pthread;m;dl")

unset(_spvcl_prefix)
