cmake_minimum_required(VERSION 4.4)
project(RigTailor VERSION 0.1.0 LANGUAGES C CXX)

# The newest MinGW cross-compiler is GCC 15. Clang, with GCC 16's library, builds the sanitizer preset.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT MINGW AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "RigTailor requires GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                        "Set CXX to GCC 16's g++, and delete ${PROJECT_BINARY_DIR}.")
endif()

option(RIGTAILOR_TESTS "Build the tests and benchmarks" ON)
option(RIGTAILOR_SANITIZE "Build with AddressSanitizer and UBSan, and add the fuzzer; needs clang" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets Network)

include(packaging/cmake/Targets.cmake)

add_subdirectory(resources)
add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
rigtailor_reduce_optimization(rigtailor_operations rigtailor_commands rigtailor_project rigtailor_session
    rigtailor_widgets rigtailor_workspaces rigtailor_shell)

if(WIN32)
    include(packaging/windows/Programs.cmake)
else()
    include(packaging/cmake/Install.cmake)
endif()

if(RIGTAILOR_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
