rigtailor_program(rigtailor-cli PRIVATE rigtailor_live_link CLI11::CLI11)
