fivefold_add_tests(
  hosting
  LIBRARIES ff::connection ff::admin ff::subprocess nlohmann_json::nlohmann_json PkgConfig::httplib
  PROGRAMS fivefold-server)
