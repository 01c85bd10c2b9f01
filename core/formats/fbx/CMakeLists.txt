find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(YAML_CPP_LIBRARY yaml-cpp REQUIRED)

rigtailor_library(rigtailor_fbx PUBLIC rigtailor_animation rigtailor_common
    PRIVATE ${DEFLATE_LIBRARY} ${YAML_CPP_LIBRARY})
