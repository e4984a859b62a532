# The client synthesizes its audio from these definitions at startup.
file(GLOB files CONFIGURE_DEPENDS *.toml)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${FIVEFOLD_ASSET_DIR}/audio/${name} COPYONLY)
endforeach()
