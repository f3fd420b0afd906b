cmake_minimum_required(VERSION 3.16)
project(spvcl-tests C CXX)
enable_testing()

find_package(spvcl 0.1 REQUIRED)
set(CMAKE_C_STANDARD 99)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

foreach(linkage shared static)
    add_executable(api-${linkage} api.c)
    target_link_libraries(api-${linkage} spvcl::${linkage} pthread)
    target_compile_definitions(api-${linkage} PRIVATE VERSION="${spvcl_VERSION}")
    add_test(api-${linkage} api-${linkage})
endforeach()

add_test(valid-module spirv-val --target-env opencl2.2 fill.spv)
set_tests_properties(api-shared PROPERTIES FIXTURES_SETUP module)
set_tests_properties(valid-module PROPERTIES FIXTURES_REQUIRED module)

# Only a debug build of the library can be made to fail.
add_test(fault api-shared fault)
set_tests_properties(fault PROPERTIES ENVIRONMENT "SPVC_FAIL_WHILE=lowering `fill`")

add_executable(from-cpp from_cpp.cpp)
target_link_libraries(from-cpp spvcl::static)
add_test(from-cpp from-cpp)
