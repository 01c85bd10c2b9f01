# How every library and program of the project is declared.

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache skips any file that uses a precompiled header unless it is given this sloppiness, and without the inode
    # cache it hashes that header again for every file.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_DEPEND=1 CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE_PROGRAM})
endif()

add_library(rigtailor_options INTERFACE)
target_include_directories(rigtailor_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(rigtailor_options INTERFACE Eigen3::Eigen nlohmann_json::nlohmann_json Threads::Threads)
# Designated initializers leave fields at their defaults on purpose.
target_compile_options(rigtailor_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
    $<$<NOT:$<PLATFORM_ID:Windows>>:-fPIC>)

if(RIGTAILOR_SANITIZE)
    target_compile_options(rigtailor_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(rigtailor_options INTERFACE -fsanitize=address,undefined)
    target_compile_definitions(rigtailor_options INTERFACE RIGTAILOR_SANITIZED _GLIBCXX_ASSERTIONS EIGEN_NO_DEBUG)
endif()

set(RIGTAILOR_CORE_HEADERS
    <algorithm> <array> <cmath> <expected> <filesystem> <format> <functional> <map> <memory> <numbers> <optional>
    <ranges> <set> <span> <stop_token> <string> <unordered_map> <variant> <vector> <Eigen/Core> <Eigen/Geometry>
    <core/base/FormatInstantiation.h>)

# A target that only owns a precompiled header, for others to share.
function(rigtailor_precompiled_header name)
    cmake_parse_arguments(ARG "" "" "HEADERS;LINK" ${ARGN})
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PUBLIC rigtailor_options ${ARG_LINK})
    target_precompile_headers(${name} PRIVATE ${RIGTAILOR_CORE_HEADERS} ${ARG_HEADERS})
endfunction()

rigtailor_precompiled_header(rigtailor_core_pch)
set(RIGTAILOR_QT_HEADERS
    <QAbstractItemView> <QAction> <QApplication> <QBoxLayout> <QLabel> <QMouseEvent> <QPainter> <QPushButton> <QTimer>)
rigtailor_precompiled_header(rigtailor_qt_pch LINK Qt6::Widgets HEADERS ${RIGTAILOR_QT_HEADERS})
set(RIGTAILOR_QT_PCH rigtailor_qt_pch)

# Adds every directory below this one that has a CMakeLists.txt, so that a new directory needs no list to be edited.
function(rigtailor_add_directories)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH directory)
        add_subdirectory(${directory})
    endforeach()
endfunction()

# Most of a file's time goes into the same Eigen, Qt and JSON templates, so a directory's sources are compiled 16 at once.
function(rigtailor_batch_sources target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    list(FILTER ARGN INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH directory)
        cmake_path(GET directory FILENAME name)
        list(LENGTH seen_in_${name} earlier)
        list(APPEND seen_in_${name} ${source})
        math(EXPR batch "${earlier} / 16")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name}_${batch})
    endforeach()
endfunction()

# Gives `target` every source in and below the current directory. QT adds Qt Widgets and moc.
function(rigtailor_fill_target target)
    cmake_parse_arguments(ARG "QT" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PUBLIC rigtailor_options ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    if(NOT RIGTAILOR_COMPILES_SINGLY)
        rigtailor_batch_sources(${target} ${sources})
    endif()
    if(ARG_QT)
        target_link_libraries(${target} PUBLIC Qt6::Widgets)
        # moc needs only our own headers, and would spend most of its time preprocessing those of Eigen and the system.
        set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF
            AUTOMOC_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
        target_precompile_headers(${target} REUSE_FROM ${RIGTAILOR_QT_PCH})
    else()
        target_precompile_headers(${target} REUSE_FROM rigtailor_core_pch)
    endif()
endfunction()

# Code that only dispatches, parses arguments or builds widgets has no hot loops, and compiles faster at -O1. GCC
# accepts a precompiled header only at the level that it was built with.
rigtailor_precompiled_header(rigtailor_core_pch_o1)
rigtailor_precompiled_header(rigtailor_qt_pch_o1 LINK Qt6::Widgets HEADERS ${RIGTAILOR_QT_HEADERS})
function(rigtailor_reduce_optimization)
    foreach(target IN LISTS ARGN)
        get_target_property(header ${target} PRECOMPILE_HEADERS_REUSE_FROM)
        if(header)
            target_precompile_headers(${target} REUSE_FROM ${header}_o1)
        endif()
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endforeach()
endfunction()
rigtailor_reduce_optimization(rigtailor_core_pch_o1 rigtailor_qt_pch_o1)

function(rigtailor_library name)
    add_library(${name} STATIC)
    rigtailor_fill_target(${name} ${ARGN})
endfunction()

function(rigtailor_program name)
    add_executable(${name})
    rigtailor_fill_target(${name} ${ARGN})
endfunction()
