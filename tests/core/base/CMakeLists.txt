rigtailor_tests()
