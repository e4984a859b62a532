fivefold_add_tests(
  match
  LIBRARIES ff::subprocess ff::prediction nlohmann_json::nlohmann_json
  PROGRAMS fivefold-server fivefold-bot fivefold-bench)
