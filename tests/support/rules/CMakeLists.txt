fivefold_add_library(test_rules PUBLIC ff::rules ff::game_state)
