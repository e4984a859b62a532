fivefold_add_tests(server_app LIBRARIES ff::server_app)
target_compile_definitions(server_app-tests PRIVATE FIVEFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
