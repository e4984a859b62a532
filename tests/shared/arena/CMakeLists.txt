fivefold_add_tests(arena LIBRARIES ff::arena ff::test_arenas)
target_compile_definitions(arena-tests
                           PRIVATE FIVEFOLD_TILED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/saved_by_tiled")
