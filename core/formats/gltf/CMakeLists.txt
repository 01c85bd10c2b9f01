find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

# Draco is linked statically, which omits its encoders and spares every program start the relocations.
rigtailor_library(rigtailor_gltf PUBLIC rigtailor_animation
    PRIVATE rigtailor_image draco::draco_static meshoptimizer::meshoptimizer)
