# Each directory defines one library, from all of its source files.

# fivefold_add_library(NAME [PUBLIC libraries...] [PRIVATE libraries...]) defines ff::NAME.
# A main.cpp belongs to the directory's program, not to its library.
function(fivefold_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(sources)
    add_library(ff_${name} STATIC ${sources})
    target_include_directories(ff_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(ff_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    target_compile_options(ff_${name} PRIVATE ${FIVEFOLD_STRICT_WARNINGS})
  else()
    add_library(ff_${name} INTERFACE)
    target_include_directories(ff_${name} INTERFACE ${PROJECT_SOURCE_DIR})
    target_link_libraries(ff_${name} INTERFACE ${arg_PUBLIC})
  endif()
  add_library(ff::${name} ALIAS ff_${name})
endfunction()

# fivefold_add_program(NAME libraries...) builds the directory's main.cpp into bin/NAME.
function(fivefold_add_program name)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_compile_options(${name} PRIVATE ${FIVEFOLD_STRICT_WARNINGS})
  add_dependencies(${name} game_data)
endfunction()

# fivefold_add_tests(NAME [CREATES_NAMESPACES] LIBRARIES libraries... [PROGRAMS programs...]) builds
# the directory's source files into bin/NAME-tests and registers it with CTest as NAME. PROGRAMS are
# the executables that the tests run. CTest runs it in its own network namespace.
function(fivefold_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg CREATES_NAMESPACES "" "LIBRARIES;PROGRAMS")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE ${arg_LIBRARIES} ff::test_support Catch2::Catch2WithMain)
  # Optimizing Catch2's macros triples the compile time and does not shorten the tests.
  target_compile_options(${name}-tests PRIVATE -O0)
  add_dependencies(${name}-tests game_data ${arg_PROGRAMS})
  set(launcher ${PROJECT_SOURCE_DIR}/scripts/isolate-network)
  if(arg_CREATES_NAMESPACES)
    list(APPEND launcher --privileged)
  endif()
  set_target_properties(${name}-tests PROPERTIES TEST_LAUNCHER "${launcher}")
  add_test(NAME ${name} COMMAND ${name}-tests)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
  if(arg_CREATES_NAMESPACES)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

# Adds every direct subdirectory that has a CMakeLists.txt.
function(fivefold_add_subdirectories)
  file(GLOB list_files CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list_file IN LISTS list_files)
    cmake_path(GET list_file PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()
