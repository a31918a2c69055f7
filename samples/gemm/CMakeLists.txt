# This build fails on purpose: the largest tile compiles for sm_86, but cannot launch there.
# With -DGEMM_GUARD=ON that tile is kept to the GPUs that can hold it, and the build passes.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 86 90 CACHE STRING "The GPUs to compile for")
project(gemm LANGUAGES CUDA)

option(GEMM_GUARD "Launch the largest tile only where it fits" OFF)
option(GEMM_CHECK "Check the kernels as part of the build" ON)

find_package(ptxstat REQUIRED)

add_executable(gemm main.cu large_tile.cu)
target_link_libraries(gemm PRIVATE ptxstat::launch)
if(GEMM_GUARD)
  target_compile_definitions(gemm PRIVATE GEMM_GUARD)
endif()

if(GEMM_CHECK)
  ptxstat_check(gemm ARGS --max-spill 0)
endif()
