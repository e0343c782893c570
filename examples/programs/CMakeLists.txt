cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(programs LANGUAGES ASC CXX)

add_compile_options($<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)

add_executable(axpy axpy.asc)

add_executable(matmul matmul.asc)
target_link_libraries(matmul PRIVATE tiling_api register platform)

if(CMAKE_ASC_ARCHITECTURES STREQUAL dav-3510)
    add_executable(histogram histogram.asc)
    target_compile_options(histogram PRIVATE --enable-simt)
endif()
