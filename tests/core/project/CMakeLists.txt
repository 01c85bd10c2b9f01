rigtailor_tests(rigtailor_commands)
target_compile_definitions(test_core_project PRIVATE RIGTAILOR_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
