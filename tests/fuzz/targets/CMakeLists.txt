fivefold_add_library(fuzz_targets PUBLIC ff::net PRIVATE ff::client_server_fixture ff::test_support PkgConfig::sodium)
if(FIVEFOLD_LIBFUZZER)
  fivefold_add_program(fivefold-fuzz ff::fuzz_targets spdlog::spdlog -fsanitize=fuzzer)
endif()
