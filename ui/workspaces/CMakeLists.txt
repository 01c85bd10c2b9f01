# One library holds every workspace's directory, so a new workspace needs no build file.
rigtailor_library(rigtailor_workspaces QT PUBLIC rigtailor_widgets)
