if(NOT FIVEFOLD_CLIENT)
  return()
endif()

find_package(Freetype REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
fivefold_add_library(
  render
  PUBLIC ff::gameplay sfml-graphics Freetype::Freetype
  PRIVATE PkgConfig::utf8proc)
add_dependencies(ff_render art)
