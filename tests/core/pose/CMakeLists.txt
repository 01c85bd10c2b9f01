rigtailor_tests(rigtailor_commands)
target_compile_definitions(test_core_pose PRIVATE RIGTAILOR_SOURCES="${PROJECT_SOURCE_DIR}")
