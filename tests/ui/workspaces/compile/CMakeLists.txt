rigtailor_tests(rigtailor_test_window rigtailor_test_game_support)
target_sources(test_ui_workspaces_compile PRIVATE ${PROJECT_SOURCE_DIR}/tests/core/formats/mdl/MdlBuilder.cpp)
