if(NOT FIVEFOLD_CLIENT)
  return()
endif()

fivefold_add_tests(
  internet CREATES_NAMESPACES
  LIBRARIES ff::virtual_display ff::connection PkgConfig::httplib
  PROGRAMS fivefold fivefold-server fivefold-bot)
# The longest test program starts first.
set_tests_properties(internet PROPERTIES COST 1000)
