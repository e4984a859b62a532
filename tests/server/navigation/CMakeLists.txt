fivefold_add_tests(navigation LIBRARIES ff::navigation ff::test_arenas)
