fivefold_add_library(client_server_fixture PUBLIC ff::session ff::prediction ff::test_network ff::test_arenas)
