pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
fivefold_add_library(storage PUBLIC ff::protocol PRIVATE PkgConfig::sqlite spdlog::spdlog)
