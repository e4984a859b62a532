fivefold_add_library(protocol PUBLIC ff::game_state ff::arena PRIVATE PkgConfig::zstd)
