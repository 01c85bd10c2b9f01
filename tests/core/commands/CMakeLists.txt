rigtailor_tests(rigtailor_commands rigtailor_test_source_support)
set_property(SOURCE ReferenceTextTest.cpp APPEND PROPERTY COMPILE_DEFINITIONS RIGTAILOR_SOURCES="${PROJECT_SOURCE_DIR}")
