fivefold_add_library(platform PUBLIC ff::core Threads::Threads PRIVATE spdlog::spdlog)
target_compile_definitions(ff_platform PRIVATE FIVEFOLD_VERSION="${PROJECT_VERSION}")
