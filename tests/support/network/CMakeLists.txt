fivefold_add_library(test_network PUBLIC ff::net PRIVATE PkgConfig::enet)
