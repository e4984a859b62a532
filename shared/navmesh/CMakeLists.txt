# Debian ships neither a CMake nor a pkg-config file for Recast.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
foreach(part Recast Detour DetourCrowd)
  find_library(${part}_LIBRARY ${part} REQUIRED)
  add_library(recast::${part} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(recast::${part} PROPERTIES IMPORTED_LOCATION ${${part}_LIBRARY}
                                                   INTERFACE_INCLUDE_DIRECTORIES ${RECAST_INCLUDE_DIR})
endforeach()

fivefold_add_library(navmesh PUBLIC ff::arena PRIVATE recast::Recast recast::Detour)
