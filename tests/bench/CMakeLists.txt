fivefold_add_library(
  bench
  PUBLIC ff::simulation ff::rules ff::test_arenas
  PRIVATE ff::bot_simulation ff::client_server_fixture recast::Detour recast::DetourCrowd ff::replication ff::prediction ff::test_link PkgConfig::zstd)
fivefold_add_program(fivefold-bench ff::bench CLI11::CLI11)

if(FIVEFOLD_CLIENT)
  target_link_libraries(ff_bench PRIVATE ff::render ff::scripted_frames)
  target_compile_definitions(fivefold-bench PRIVATE FIVEFOLD_CLIENT)
else()
  set_source_files_properties(frame_benchmark.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

# Short runs, which check the counts in the output and not the timings.
add_test(NAME bench-chase COMMAND fivefold-bench chase --enemies 300 --seconds 90)
set_tests_properties(bench-chase PROPERTIES PASS_REGULAR_EXPRESSION
                                            [["arrived": (1\.|0\.9[89])[0-9]*, "inside_walls": 0,]])
add_test(NAME bench-tick COMMAND fivefold-bench tick --enemies 500 --warm 5 --seconds 4)
set_tests_properties(bench-tick PROPERTIES PASS_REGULAR_EXPRESSION
                                           [["overlap": 0\.0[0-4][0-9]*, "inside_walls": 0, "kills": [1-9].*"reactions": [1-9][0-9]*}]])
add_test(NAME bench-snapshot COMMAND fivefold-bench snapshot --visible 250 --seconds 2)
set_tests_properties(bench-snapshot PROPERTIES PASS_REGULAR_EXPRESSION
                                               [["matched_baseline_bits_per_enemy_second": [1-9][0-9]+\.]])
add_custom_target(bench-tests DEPENDS fivefold-bench)
