fivefold_add_tests(gameplay LIBRARIES ff::gameplay ff::test_rules)
