find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

rigtailor_tests(rigtailor_gltf rigtailor_editing rigtailor_image draco::draco_static meshoptimizer::meshoptimizer)
