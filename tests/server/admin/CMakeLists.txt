fivefold_add_tests(admin LIBRARIES ff::admin ff::client_server_fixture ff::subprocess)
