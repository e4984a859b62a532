pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
fivefold_add_library(net PUBLIC ff::platform PRIVATE PkgConfig::enet PkgConfig::sodium)
