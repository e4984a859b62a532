if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_library(input_fixture PUBLIC ff::input)
