if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_library(input PUBLIC ff::game_state ff::arena sfml-window)
