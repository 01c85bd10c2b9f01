find_package(Iconv REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)

rigtailor_library(rigtailor_base PUBLIC rigtailor_resources PRIVATE Iconv::Iconv ${DEFLATE_LIBRARY})
