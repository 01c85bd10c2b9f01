rigtailor_library(rigtailor_live_link PUBLIC rigtailor_commands Qt6::Network)
