fivefold_add_library(simulation PUBLIC ff::gameplay ff::navigation)

# The crowd loops are several times slower without the vectorization that -O3 enables.
set_source_files_properties(crowd/agent_storage.cpp crowd/crowd_simulation.cpp crowd/steering.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
