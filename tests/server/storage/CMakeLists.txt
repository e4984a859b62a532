fivefold_add_tests(storage LIBRARIES ff::storage ff::subprocess PkgConfig::sqlite)
