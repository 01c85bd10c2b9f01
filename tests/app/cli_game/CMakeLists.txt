rigtailor_tests(rigtailor_test_game_support rigtailor_test_source_support)
add_dependencies(test_app_cli_game rigtailor-cli)
target_sources(test_app_cli_game PRIVATE ${PROJECT_SOURCE_DIR}/tests/app/cli/CliRun.cpp)
