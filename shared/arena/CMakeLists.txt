find_package(pugixml REQUIRED)
fivefold_add_library(arena PUBLIC ff::platform PRIVATE pugixml::pugixml)
