fivefold_add_tests(connection LIBRARIES ff::client_server_fixture)
