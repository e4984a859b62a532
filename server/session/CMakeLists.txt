fivefold_add_library(session PUBLIC ff::net ff::replication PRIVATE spdlog::spdlog)
