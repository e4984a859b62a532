# Language level, warnings and optimization for every target.

# Clang builds the fuzz targets, against GCC's standard library.
set(minimum_GNU_version 16)
set(minimum_Clang_version 22)
if(NOT CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL "${minimum_${CMAKE_CXX_COMPILER_ID}_version}")
  message(FATAL_ERROR "GCC 16 or newer is required, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}. scripts/install-toolchain installs it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# NDEBUG is not defined: assertions are enabled in every build type.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

# The build tree has the layout of an installation, so programs find their assets the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(FIVEFOLD_ASSET_DIR ${PROJECT_BINARY_DIR}/share/fivefold)

if(CMAKE_BUILD_TYPE STREQUAL Release)
  # Debian's libstdc++ is older than GCC 16's, so GCC 16's is linked statically.
  # libgcc.a supplies the arithmetic routines that Debian's libgcc_s lacks. -static-libgcc would also
  # add a second unwinder, and an exception that crosses a shared library would then abort.
  add_link_options(-static-libstdc++)
  set(CMAKE_CXX_STANDARD_LIBRARIES "-l:libstdc++.a -l:libgcc.a")
else()
  # The sanitizers need GCC's shared runtime libraries, which are outside the dynamic loader's
  # search path.
  set(CMAKE_BUILD_RPATH ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
endif()

# clang-tidy must parse the standard library of this compiler, not that of the system's GCC.
if(CMAKE_CXX_CLANG_TIDY)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc_path
                  COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc_path PARENT_PATH gcc_directory)
  list(APPEND CMAKE_CXX_CLANG_TIDY --extra-arg=--gcc-install-dir=${gcc_directory})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# -fno-math-errno and -fno-trapping-math allow vectorizing loops that call sqrt or compare floats.
# -ffp-contract=off disables fused multiply-add, so that rounding is the same on every processor.
add_compile_options(-fno-math-errno -fno-trapping-math -ffp-contract=off)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
set(FIVEFOLD_STRICT_WARNINGS
    -Wpedantic
    -Wshadow
    -Wconversion
    -Wno-sign-conversion
    -Wold-style-cast
    -Wnon-virtual-dtor
    -Woverloaded-virtual
    -Wimplicit-fallthrough)
