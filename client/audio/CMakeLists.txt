if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_library(audio PUBLIC ff::game_state PRIVATE sfml-audio spdlog::spdlog tomlplusplus::tomlplusplus)
