fivefold_add_library(test_link PUBLIC ff::test_network)
