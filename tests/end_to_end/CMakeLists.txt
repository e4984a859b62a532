fivefold_add_folders()
