rigtailor_add_directories()
