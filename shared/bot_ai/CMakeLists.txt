fivefold_add_library(bot_ai PUBLIC ff::gameplay ff::navmesh)
