fivefold_add_library(server_app PUBLIC ff::admin PRIVATE spdlog::spdlog tomlplusplus::tomlplusplus)
fivefold_add_program(fivefold-server ff::server_app CLI11::CLI11)
