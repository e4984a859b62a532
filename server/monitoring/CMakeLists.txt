# Inline code in cpp-httplib's header calls libcrypto, which its pkg-config file omits.
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib libcrypto)
fivefold_add_library(
  monitoring
  PUBLIC ff::session
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::httplib spdlog::spdlog)
