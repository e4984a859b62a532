fivefold_tests(host_session USES ff::client_server_fixture)
