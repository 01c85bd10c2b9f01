# Compiles the data files that core reads into the programs; see core/base/Resources.h.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} references/*.tsv humanoid/* sample/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

set(entries "")
foreach(name IN LISTS files)
    file(READ ${name} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "        {\"${name}\", \"${escaped}\"sv},\n")
endforeach()
configure_file(Resources.cpp.in Resources.cpp @ONLY)

add_library(rigtailor_resources STATIC ${CMAKE_CURRENT_BINARY_DIR}/Resources.cpp)
target_include_directories(rigtailor_resources PRIVATE ${PROJECT_SOURCE_DIR})
