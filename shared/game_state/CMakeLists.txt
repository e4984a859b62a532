fivefold_add_library(game_state PUBLIC ff::rules)
