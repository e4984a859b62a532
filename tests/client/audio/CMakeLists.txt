if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_tests(audio LIBRARIES ff::audio)
