fivefold_add_tests(protocol LIBRARIES ff::replication ff::test_link ff::test_rules)
