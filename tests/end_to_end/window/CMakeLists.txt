if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_tests(window LIBRARIES ff::virtual_display PROGRAMS fivefold fivefold-server)
