# CPack reads this file once per generator.
if(CPACK_GENERATOR STREQUAL "TGZ")
  # An archive cannot depend on another, so use the standalone component (client and server).
  list(TRANSFORM CPACK_COMPONENTS_ALL REPLACE "^client$" "standalone")
  # Set only for archives: it would make a .deb install below /fivefold-VERSION.
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
