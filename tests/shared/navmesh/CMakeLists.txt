fivefold_add_tests(navmesh LIBRARIES ff::navmesh ff::test_arenas)
