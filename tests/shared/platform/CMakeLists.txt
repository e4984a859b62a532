fivefold_add_tests(platform LIBRARIES ff::platform)
