fivefold_add_tests(rules LIBRARIES ff::arena ff::test_rules)
set_source_files_properties(reference_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            FIVEFOLD_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
