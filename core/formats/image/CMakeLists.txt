find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)

rigtailor_library(rigtailor_image PUBLIC rigtailor_base PRIVATE TIFF::TIFF ${WEBP_LIBRARY} ${DEFLATE_LIBRARY})
target_include_directories(rigtailor_image SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
