fivefold_add_library(rules PUBLIC ff::platform PRIVATE tomlplusplus::tomlplusplus)
