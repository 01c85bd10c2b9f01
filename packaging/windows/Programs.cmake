# Gives the programs their icon, version and manifest.
enable_language(RC)
set(icon ${PROJECT_SOURCE_DIR}/resources/icons/rigtailor.ico)
set(manifest ${CMAKE_CURRENT_LIST_DIR}/program.manifest)
foreach(program IN ITEMS rigtailor rigtailor-cli rigtailor-assimp)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/program.rc.in ${program}.rc @ONLY)
    target_sources(${program} PRIVATE ${PROJECT_BINARY_DIR}/${program}.rc)
    # As much stack as on Linux, where the deepest allowed files are tested.
    target_link_options(${program} PRIVATE LINKER:--stack,8388608)
endforeach()

# The static libtiff depends on zlib.
find_package(ZLIB REQUIRED)
target_link_libraries(rigtailor_image PRIVATE ZLIB::ZLIB)
