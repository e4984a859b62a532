fivefold_add_tests(network LIBRARIES ff::client_server_fixture ff::bot)
