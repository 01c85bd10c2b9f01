rigtailor_tests(rigtailor_test_window)

set(mmd_builder ${PROJECT_SOURCE_DIR}/tests/core/formats/mmd/MmdBuilder.cpp)
target_sources(test_ui_shell PRIVATE ${mmd_builder})
set_source_files_properties(${mmd_builder} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
