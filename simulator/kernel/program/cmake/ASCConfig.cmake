# A stand-in for find_package(ASC), for ascendc.cmake and for find_package(tikicpulib).
# Its compiler builds programs for the simulated chip.

get_filename_component(OPSMITH_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include("${CMAKE_CURRENT_LIST_DIR}/chip.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_ASC_ARCHITECTURES "${OPSMITH_ARCHITECTURE}" CACHE STRING "The simulated architecture")
set(ASCEND_CANN_PACKAGE_PATH "${OPSMITH_TOOLKIT}" CACHE PATH "The stand-in for CANN")
set(CMAKE_SKIP_RPATH TRUE)

# Plain C++ goes through it too, for the stand-in headers and for the runtime.
set(_opsmith_compiler "\"${OPSMITH_TOOLKIT}/bin/bisheng\"")
set(_opsmith_compile "<DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
set(CMAKE_CXX_COMPILE_OBJECT "${_opsmith_compiler} ${_opsmith_compile}")
set(CMAKE_ASC_COMPILE_OBJECT "${_opsmith_compiler} -xasc ${_opsmith_compile}")
foreach(_opsmith_language ASC CXX)
    set(CMAKE_${_opsmith_language}_LINK_EXECUTABLE
        "${_opsmith_compiler} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
    set(CMAKE_${_opsmith_language}_CREATE_SHARED_LIBRARY
        "${_opsmith_compiler} -shared <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
    set(CMAKE_${_opsmith_language}_CREATE_SHARED_MODULE
        "${CMAKE_${_opsmith_language}_CREATE_SHARED_LIBRARY}")
endforeach()

foreach(_opsmith_target host_intf_pub tikicpulib::${SOC_VERSION})
    if(NOT TARGET ${_opsmith_target})
        add_library(${_opsmith_target} INTERFACE IMPORTED GLOBAL)
    endif()
endforeach()

# A library of kernels, with a header aclrtlaunch_<kernel>.h for each.
function(ascendc_library target type)
    set(sources ${ARGN})
    if(NOT type MATCHES "^(STATIC|SHARED)$")
        set(sources ${type} ${sources})
        set(type STATIC)
    endif()
    set(headers "${CMAKE_BINARY_DIR}/include/${target}")
    file(MAKE_DIRECTORY "${headers}")
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT languages MATCHES "ASC")
        set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
    else()
        set_source_files_properties(${sources} PROPERTIES LANGUAGE ASC)
    endif()
    add_library(${target} ${type} ${sources})
    target_compile_options(${target} PRIVATE -xasc "--opsmith-launchers=${headers}")
    target_include_directories(${target} INTERFACE "${headers}")
endfunction()

function(ascendc_compile_definitions target scope)
    target_compile_definitions(${target} ${scope} ${ARGN})
endfunction()

function(ascendc_compile_options target scope)
    target_compile_options(${target} ${scope} ${ARGN})
endfunction()

function(ascendc_include_directories target scope)
    target_include_directories(${target} ${scope} ${ARGN})
endfunction()
