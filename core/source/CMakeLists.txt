rigtailor_library(rigtailor_source PUBLIC rigtailor_humanoid rigtailor_mdl rigtailor_phy rigtailor_qc rigtailor_studio
    PRIVATE rigtailor_image rigtailor_keyvalues rigtailor_vmt)

find_package(meshoptimizer REQUIRED)
find_package(Qhull REQUIRED)
target_link_libraries(rigtailor_source PRIVATE meshoptimizer::meshoptimizer Qhull::qhullstatic_r)
