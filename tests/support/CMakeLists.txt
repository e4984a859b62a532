fivefold_library(test_support USES ff::core Catch2::Catch2)
