rigtailor_tests(rigtailor_test_window rigtailor_live_window)
add_dependencies(test_app_live rigtailor rigtailor-cli)
# The precompiled <QTest> is valid only without this macro, which merely adds helpers for Qt Network's types.
target_compile_options(test_app_live PRIVATE -UQT_NETWORK_LIB)
