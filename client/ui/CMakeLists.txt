if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_library(ui PUBLIC ff::connection ff::input ff::render)
