fivefold_add_library(virtual_display PUBLIC ff::subprocess)
