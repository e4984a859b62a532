if(NOT FIVEFOLD_CLIENT)
  return()
endif()

pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)
fivefold_add_library(
  client_app
  PUBLIC ff::ui ff::prediction ff::audio
  PRIVATE PkgConfig::xcb spdlog::spdlog tomlplusplus::tomlplusplus)
fivefold_add_program(fivefold ff::client_app CLI11::CLI11)
