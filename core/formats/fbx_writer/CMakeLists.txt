find_library(DEFLATE_LIBRARY deflate REQUIRED)

rigtailor_library(rigtailor_fbx_writer PUBLIC rigtailor_common
    PRIVATE rigtailor_animation rigtailor_image ${DEFLATE_LIBRARY})
