find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

rigtailor_library(rigtailor_fuzz_targets QT PUBLIC rigtailor_test_source_support
    PRIVATE rigtailor_commands rigtailor_gltf rigtailor_image draco::draco_static meshoptimizer::meshoptimizer
    ${WEBP_LIBRARY})

# The seeds are the files that the readers' own tests put together.
set(formats ${PROJECT_SOURCE_DIR}/tests/core/formats)
target_sources(rigtailor_fuzz_targets PRIVATE ${formats}/exchange/FbxBuilder.cpp ${formats}/gltf/GltfBuilder.cpp
    ${formats}/gltf/RandomModel.cpp ${formats}/mdl/MdlBuilder.cpp ${formats}/studio/DmxBuilder.cpp
    ${formats}/assimp/SceneBuilder.cpp ${formats}/gltf/CompressedSamples.cpp ${formats}/mmd/MmdBuilder.cpp)
target_compile_definitions(rigtailor_fuzz_targets PRIVATE RIGTAILOR_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
