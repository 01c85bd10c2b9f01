rigtailor_tests(rigtailor_test_source_support rigtailor_fbx rigtailor_mdl)
add_dependencies(test_app_cli rigtailor-cli)

set(formats ${PROJECT_SOURCE_DIR}/tests/core/formats)
target_sources(test_app_cli PRIVATE
    ${formats}/exchange/FbxBuilder.cpp ${formats}/mdl/MdlBuilder.cpp ${formats}/studio/DmxBuilder.cpp)
