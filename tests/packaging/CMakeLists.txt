fivefold_add_tests(packaging LIBRARIES ff::subprocess)
target_compile_definitions(packaging-tests PRIVATE FIVEFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
