fivefold_add_tests(game_state LIBRARIES ff::game_state ff::test_rules)
