fivefold_add_tests(bot_ai LIBRARIES ff::bot_simulation ff::rules ff::test_arenas)
