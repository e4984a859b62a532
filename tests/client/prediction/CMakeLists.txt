fivefold_add_tests(prediction LIBRARIES ff::client_server_fixture ff::test_rules)
