fivefold_add_tests(crowd LIBRARIES ff::simulation ff::test_arenas)
