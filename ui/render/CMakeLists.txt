rigtailor_library(rigtailor_render QT PUBLIC rigtailor_humanoid Qt6::OpenGL PRIVATE rigtailor_image)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/shaders/*)
qt_add_resources(rigtailor_render shaders PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${shaders})
