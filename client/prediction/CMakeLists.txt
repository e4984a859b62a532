fivefold_add_library(prediction PUBLIC ff::connection ff::gameplay)
