if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_tests(input LIBRARIES ff::input_fixture)
