rigtailor_program(mock-studiomdl PRIVATE rigtailor_source)
# Tests compile at another optimization level than the precompiled header of `core`.
set_target_properties(mock-studiomdl PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
