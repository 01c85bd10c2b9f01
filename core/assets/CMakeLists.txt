rigtailor_library(rigtailor_assets PUBLIC rigtailor_editing rigtailor_source
    PRIVATE rigtailor_assimp rigtailor_bvh rigtailor_fbx rigtailor_fbx_writer rigtailor_gltf rigtailor_mdl
    rigtailor_mhclo rigtailor_mmd rigtailor_obj)
add_dependencies(rigtailor_assets rigtailor-assimp)
