if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_tests(ui LIBRARIES ff::ui ff::input_fixture)
