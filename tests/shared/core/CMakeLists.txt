fivefold_add_tests(core LIBRARIES ff::core)
