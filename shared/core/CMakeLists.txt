pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
fivefold_add_library(core PUBLIC glm::glm PRIVATE PkgConfig::utf8proc)
