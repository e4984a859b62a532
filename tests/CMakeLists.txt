find_package(Catch2 REQUIRED)

# The naming check is disabled for tests: on Catch2's macros it takes a quarter of clang-tidy's time.
if(CMAKE_CXX_CLANG_TIDY)
  list(APPEND CMAKE_CXX_CLANG_TIDY --checks=-readability-identifier-naming)
endif()

fivefold_add_subdirectories()
