rigtailor_tests(rigtailor_commands rigtailor_gltf)
target_compile_definitions(test_core_spline PRIVATE RIGTAILOR_SOURCES="${PROJECT_SOURCE_DIR}")
