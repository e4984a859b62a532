fivefold_add_library(admin PUBLIC ff::monitoring ff::storage ff::port_mapping PRIVATE spdlog::spdlog)
