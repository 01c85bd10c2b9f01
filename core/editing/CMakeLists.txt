# RE2's pkg-config file adds -pthread, which invalidates the precompiled header.
find_library(RE2_LIBRARY re2 REQUIRED)
rigtailor_library(rigtailor_editing PUBLIC rigtailor_humanoid PRIVATE ${RE2_LIBRARY})
