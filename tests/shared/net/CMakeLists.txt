fivefold_add_tests(net LIBRARIES ff::net ff::test_network PkgConfig::enet spdlog::spdlog)
