# Builds the example kernels. An edit to a header rebuilds exactly the modules that include it.
cmake_minimum_required(VERSION 3.20)
project(kernels NONE)

find_program(SPVC spvc REQUIRED)

function(add_kernel source)
  get_filename_component(name ${source} NAME_WE)
  get_filename_component(source ${source} ABSOLUTE)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${SPVC} -target spirv64 ${ARGN} -MD -MF ${module}.d -o ${module} ${source}
    DEPENDS ${source}
    DEPFILE ${module}.d
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${module})
endfunction()

add_kernel(../matrix.cl -cl-mad-enable)
add_kernel(../reduction.cl)
add_kernel(../filter.cl)
