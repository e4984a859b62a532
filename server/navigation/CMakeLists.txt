fivefold_add_library(navigation PUBLIC ff::navmesh)
