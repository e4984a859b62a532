fivefold_add_library(gameplay PUBLIC ff::game_state ff::arena)
