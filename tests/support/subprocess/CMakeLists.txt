fivefold_add_library(subprocess PUBLIC ff::test_support PRIVATE nlohmann_json::nlohmann_json)
