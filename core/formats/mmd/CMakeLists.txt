find_package(Iconv REQUIRED)

rigtailor_library(rigtailor_mmd PUBLIC rigtailor_model PRIVATE rigtailor_animation rigtailor_common rigtailor_image Iconv::Iconv)
