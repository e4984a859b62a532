fivefold_add_library(scripted_frames PUBLIC ff::game_state ff::arena)
