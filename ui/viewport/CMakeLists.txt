rigtailor_library(rigtailor_viewport QT PUBLIC rigtailor_render PRIVATE Qt6::OpenGLWidgets)
