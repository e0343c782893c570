# A stand-in for find_package(ASC), for ascendc.cmake and for find_package(tikicpulib).
# Its compiler builds programs for the simulated chip.

get_filename_component(OPSMITH_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include("${CMAKE_CURRENT_LIST_DIR}/chip.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_ASC_ARCHITECTURES "${OPSMITH_ARCHITECTURE}" CACHE STRING "The simulated architecture")
set(ASCEND_CANN_PACKAGE_PATH "${OPSMITH_TOOLKIT}" CACHE PATH "The stand-in for CANN")
set(CMAKE_SKIP_RPATH TRUE)

# A project may name the chip's compiler for C and C++. CMake is to try the host's own.
foreach(_opsmith_language C CXX)
    if(NOT CMAKE_${_opsmith_language}_COMPILER_LOADED AND CMAKE_${_opsmith_language}_COMPILER MATCHES "(bisheng|ccec)$")
        unset(CMAKE_${_opsmith_language}_COMPILER)
        unset(CMAKE_${_opsmith_language}_COMPILER CACHE)
    endif()
endforeach()

# Plain C++ goes through the toolkit's compiler all the same, for the stand-in headers and for the runtime.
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

if(NOT TARGET host_intf_pub)
    add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
endif()

# What links to one of these takes its path for the vendor's CPU mode.
foreach(_opsmith_soc ${OPSMITH_SOC} ${SOC_VERSION} ${ASCEND_PRODUCT_TYPE})
    string(TOLOWER ${_opsmith_soc} _opsmith_lower)
    foreach(_opsmith_target tikicpulib::${_opsmith_soc} tikicpulib::${_opsmith_lower})
        if(NOT TARGET ${_opsmith_target})
            add_library(${_opsmith_target} INTERFACE IMPORTED GLOBAL)
            target_compile_definitions(${_opsmith_target} INTERFACE ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1)
        endif()
    endforeach()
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
    # Ninja would compile the library's users before those headers are there.
    add_custom_target(${target}_launchers)
    add_dependencies(${target}_launchers ${target})
    add_library(opsmith::${target} INTERFACE IMPORTED GLOBAL)
    add_dependencies(opsmith::${target} ${target}_launchers)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES opsmith::${target})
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
