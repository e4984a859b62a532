# Rules and maps are copied unchanged; art/ and audio/ have their own build steps.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rules/*.toml maps/*.tmx)
foreach(file IN LISTS files)
  add_custom_command(
    OUTPUT ${FIVEFOLD_ASSET_DIR}/${file}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${FIVEFOLD_ASSET_DIR}/${file}
    DEPENDS ${file})
  list(APPEND copied_files ${FIVEFOLD_ASSET_DIR}/${file})
endforeach()
add_custom_target(game_data DEPENDS ${copied_files})

if(FIVEFOLD_CLIENT)
  fivefold_add_subdirectories()
endif()
