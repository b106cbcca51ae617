# cmake -S originals -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.24)

set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The oldest GPU to build for; newer ones run it too")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(warpwise_originals LANGUAGES CUDA)
enable_testing()

# Each program checks its own results, so each is a test.
file(GLOB programs CONFIGURE_DEPENDS *.cu)
foreach(program ${programs})
  get_filename_component(lesson ${program} NAME_WE)
  add_executable(${lesson} ${program})
  add_test(NAME ${lesson} COMMAND ${lesson})
endforeach()

# Its last rung needs sm_80. Another choice is left alone: `native` and `all` cannot be in a list.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL 75)
  set_property(TARGET tensor-cores APPEND PROPERTY CUDA_ARCHITECTURES 80)
endif()
