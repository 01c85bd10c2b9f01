# A studio model names its materials, so whoever reads one needs the material reader too.
rigtailor_library(rigtailor_studio PUBLIC rigtailor_rig rigtailor_vmt)
