find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)


# Optimizing test code takes longer than running it. Benchmarks, which are excluded from `all`, keep the product's flags.
add_compile_options($<$<NOT:$<BOOL:$<TARGET_PROPERTY:EXCLUDE_FROM_ALL>>>:${RIGTAILOR_TEST_COMPILE_OPTIONS}>)

# Qt Test would compile the checkout's path into every test, so that ccache could share none between checkouts.
get_target_property(definitions Qt6::Test INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX QT_TESTCASE_)
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")

rigtailor_precompiled_header(rigtailor_test_pch LINK Qt6::Widgets Qt6::Test HEADERS ${RIGTAILOR_QT_HEADERS} <QTest>)
set(RIGTAILOR_QT_PCH rigtailor_test_pch)

# Makes the current directory a test program that links the given libraries: core/base gives test_core_base.
function(rigtailor_tests)
    file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(REPLACE "/" "_" name test_${directory})
    rigtailor_program(${name} QT PRIVATE rigtailor_test_main rigtailor_test_support ${ARGN})
    add_test(NAME ${directory} COMMAND ${name})
endfunction()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_library(rigtailor_test_main OBJECT TestMain.cpp)
target_link_libraries(rigtailor_test_main PRIVATE rigtailor_test_support)
target_precompile_headers(rigtailor_test_main REUSE_FROM rigtailor_test_pch)

add_custom_target(benchmarks)

# Makes the current directory a benchmark program, which only the target `benchmarks` builds.
function(rigtailor_benchmark name)
    set(RIGTAILOR_QT_PCH rigtailor_qt_pch)
    rigtailor_program(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(benchmarks ${name})
endfunction()

rigtailor_add_directories()
