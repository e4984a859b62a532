# System libraries that are used by more than one directory.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(spdlog REQUIRED)
find_package(glm REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
if(FIVEFOLD_CLIENT)
  find_package(SFML 2.5 REQUIRED COMPONENTS graphics window audio system)
endif()
