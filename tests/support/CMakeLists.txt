rigtailor_library(rigtailor_test_support QT PUBLIC rigtailor_animation Qt6::Test rapidcheck)
