if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_tests(client_app LIBRARIES ff::client_app)
