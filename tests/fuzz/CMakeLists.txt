option(FIVEFOLD_LIBFUZZER "Build fivefold-fuzz, which needs Clang; see scripts/fuzz" OFF)
add_subdirectory(targets)
fivefold_add_tests(fuzz LIBRARIES ff::fuzz_targets)
