rigtailor_add_folders()
