pkg_check_modules(miniupnpc REQUIRED IMPORTED_TARGET miniupnpc)
find_library(NATPMP_LIBRARY natpmp REQUIRED)
fivefold_add_library(port_mapping PUBLIC ff::net ff::protocol PRIVATE PkgConfig::miniupnpc ${NATPMP_LIBRARY})
