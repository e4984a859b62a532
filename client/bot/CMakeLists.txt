fivefold_add_library(bot PUBLIC ff::prediction ff::bot_ai)
fivefold_add_program(fivefold-bot ff::bot CLI11::CLI11 spdlog::spdlog nlohmann_json::nlohmann_json)
