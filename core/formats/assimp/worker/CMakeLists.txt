find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)

rigtailor_program(rigtailor-assimp PRIVATE rigtailor_assimp rigtailor_animation rigtailor_common assimp::assimp pugixml::pugixml)

# A program looks for the worker in its own directory.
if(RIGTAILOR_TESTS)
    add_custom_command(TARGET rigtailor-assimp POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/tests/bin
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:rigtailor-assimp> ${PROJECT_BINARY_DIR}/tests/bin)
endif()
if(NOT WIN32 AND NOT RIGTAILOR_SANITIZE)
    target_link_options(rigtailor-assimp PRIVATE -static-libstdc++ -static-libgcc)
endif()
install(TARGETS rigtailor-assimp)
