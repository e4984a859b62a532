fivefold_add_library(connection PUBLIC ff::net ff::protocol ff::arena PRIVATE spdlog::spdlog)
