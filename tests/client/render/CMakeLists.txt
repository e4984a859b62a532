if(FIVEFOLD_CLIENT)
  fivefold_add_tests(render LIBRARIES ff::render ff::rules ff::scripted_frames ff::input_fixture)
endif()
