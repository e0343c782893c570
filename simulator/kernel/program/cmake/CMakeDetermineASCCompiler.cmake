# There is nothing to search for: the compiler is the toolkit's own.
include("${CMAKE_CURRENT_LIST_DIR}/compiler.cmake")
configure_file("${CMAKE_CURRENT_LIST_DIR}/compiler.cmake" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" COPYONLY)
