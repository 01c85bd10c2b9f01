rigtailor_tests()
target_compile_definitions(test_architecture PRIVATE RIGTAILOR_SOURCES="${PROJECT_SOURCE_DIR}")
