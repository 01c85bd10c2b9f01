rigtailor_library(rigtailor_shell QT PUBLIC rigtailor_workspaces rigtailor_viewport)

qt_add_resources(rigtailor_shell icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/rigtailor.png)
