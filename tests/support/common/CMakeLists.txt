fivefold_add_library(test_support PUBLIC ff::platform Catch2::Catch2)
