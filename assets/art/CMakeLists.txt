# Each SVG file in a subdirectory becomes the sprite "directory/name". The point (0, 0) is
# its anchor, and one unit is one pixel of a 1920 x 1080 window.
find_program(RSVG_CONVERT rsvg-convert REQUIRED)
find_package(pugixml REQUIRED)
set(output_directory ${FIVEFOLD_ASSET_DIR}/art)
file(MAKE_DIRECTORY ${output_directory})

file(GLOB sprites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.svg)
list(TRANSFORM sprites REPLACE "\\.svg$" "")
foreach(sprite IN LISTS sprites)
  # Rasterized at 2x scale, for 4K displays.
  add_custom_command(
    OUTPUT ${sprite}.png
    COMMAND ${RSVG_CONVERT} --zoom 2 --output ${sprite}.png ${CMAKE_CURRENT_SOURCE_DIR}/${sprite}.svg
    DEPENDS ${sprite}.svg)
  list(APPEND png_files ${sprite}.png)
  cmake_path(GET sprite PARENT_PATH directory)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${directory})
endforeach()

add_executable(pack-atlas pack/main.cpp)
target_link_libraries(pack-atlas PRIVATE ff::platform sfml-graphics pugixml::pugixml)
target_compile_options(pack-atlas PRIVATE ${FIVEFOLD_STRICT_WARNINGS})
set_target_properties(pack-atlas PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${output_directory}/atlas.png ${output_directory}/atlas.txt
  COMMAND pack-atlas ${CMAKE_CURRENT_SOURCE_DIR} ${output_directory} ${sprites}
  DEPENDS pack-atlas ${png_files}
  COMMENT "Packing the atlas")
add_custom_command(
  OUTPUT ${output_directory}/icon.png
  COMMAND ${RSVG_CONVERT} --output ${output_directory}/icon.png ${CMAKE_CURRENT_SOURCE_DIR}/icon.svg
  DEPENDS icon.svg)

# Copies a font that the distribution installed, and the license of its package.
function(fivefold_copy_font file package)
  file(GLOB_RECURSE font_paths /usr/share/fonts/${file})
  if(NOT font_paths)
    message(FATAL_ERROR "The font ${file} is missing: install ${package}")
  endif()
  list(GET font_paths 0 font)
  configure_file(${font} ${output_directory}/${file} COPYONLY)
  if(EXISTS /usr/share/doc/${package}/copyright)
    configure_file(/usr/share/doc/${package}/copyright ${output_directory}/${package}-licence.txt COPYONLY)
  endif()
endfunction()
fivefold_copy_font(Play-Bold.ttf fonts-play)
fivefold_copy_font(Play-Regular.ttf fonts-play)
fivefold_copy_font(LeagueSpartan-ExtraBold.otf fonts-league-spartan)
fivefold_copy_font(NanumGothicBold.ttf fonts-nanum)

add_custom_target(art ALL DEPENDS ${output_directory}/atlas.png ${output_directory}/icon.png)
