fivefold_add_library(bot_simulation PUBLIC ff::bot_ai ff::simulation PRIVATE ff::replication)
