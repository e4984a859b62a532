fivefold_add_library(replication PUBLIC ff::protocol ff::simulation)
