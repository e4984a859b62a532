fivefold_add_library(test_arenas PUBLIC ff::simulation)
