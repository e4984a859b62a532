fivefold_add_tests(scenarios LIBRARIES ff::replication ff::test_rules)
