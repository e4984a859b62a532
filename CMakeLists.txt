cmake_minimum_required(VERSION 4.4)
project(
  Fivefold
  VERSION 0.2.1
  DESCRIPTION "A top-down co-op survivor game"
  LANGUAGES CXX)

option(FIVEFOLD_CLIENT "Build the graphical client, which needs SFML, and its texture atlas" ON)
option(FIVEFOLD_TESTS "Build the tests and fivefold-bench" ON)

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/targets.cmake)

add_subdirectory(shared)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(assets)
if(FIVEFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/packages.cmake)
