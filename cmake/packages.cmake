# Install rules and CPack settings. The programs load assets from ../share/fivefold, relative to the
# executable, so the directories below the install prefix are not configurable.

set(compressed_changelog ${PROJECT_BINARY_DIR}/packaging/changelog.gz)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/packaging)
execute_process(COMMAND gzip -9n INPUT_FILE ${PROJECT_SOURCE_DIR}/CHANGELOG.md
                OUTPUT_FILE ${compressed_changelog} COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS CHANGELOG.md)
set(package_documents packaging/debian/copyright ${compressed_changelog})

function(fivefold_install_server)
  install(TARGETS fivefold-server DESTINATION bin ${ARGN})
  install(DIRECTORY assets/maps assets/rules DESTINATION share/fivefold ${ARGN})
  install(DIRECTORY docs/ DESTINATION share/doc/fivefold ${ARGN} FILES_MATCHING PATTERN *.md PATTERN *.svg)
  install(FILES ${package_documents} DESTINATION share/doc/fivefold-server ${ARGN})
  install(FILES packaging/fivefold-server.service DESTINATION lib/systemd/system ${ARGN})
endfunction()

function(fivefold_install_client)
  install(TARGETS fivefold fivefold-bot DESTINATION bin ${ARGN})
  install(DIRECTORY ${FIVEFOLD_ASSET_DIR}/art ${FIVEFOLD_ASSET_DIR}/audio DESTINATION share/fivefold
          ${ARGN})
  install(FILES ${package_documents} DESTINATION share/doc/fivefold-client ${ARGN})
  install(FILES packaging/fivefold.desktop DESTINATION share/applications ${ARGN})
  install(FILES assets/art/icon.svg DESTINATION share/icons/hicolor/scalable/apps
          RENAME fivefold.svg ${ARGN})
endfunction()

fivefold_install_server(COMPONENT server)
set(CPACK_COMPONENTS_ALL server)
if(FIVEFOLD_CLIENT)
  fivefold_install_client(COMPONENT client)
  fivefold_install_client(COMPONENT standalone EXCLUDE_FROM_ALL)
  fivefold_install_server(COMPONENT standalone EXCLUDE_FROM_ALL)
  list(APPEND CPACK_COMPONENTS_ALL client)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME fivefold)
set(CPACK_PACKAGE_CONTACT "The Fivefold project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "top-down co-op survivor game")
set(CPACK_PACKAGE_FILE_NAME fivefold-${PROJECT_VERSION})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/archives.cmake)
set(CPACK_STRIP_FILES ON)

set(platform ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_ARCHIVE_SERVER_FILE_NAME fivefold-server-${platform})
set(CPACK_ARCHIVE_STANDALONE_FILE_NAME fivefold-client-${platform})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/packaging/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The dedicated server, with the rules and arenas.")
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "The graphical client and the bot client.")
# The client starts fivefold-server for solo and hosted games.
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "fivefold-server (= ${PROJECT_VERSION})")

include(CPack)
