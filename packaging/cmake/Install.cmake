# What `cmake --install` puts where, and the Debian package made of it. 
include(GNUInstallDirs)

foreach(form IN ITEMS man bash)
    add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/rigtailor-cli.${form}
        COMMAND rigtailor-cli commands --as ${form} > ${PROJECT_BINARY_DIR}/rigtailor-cli.${form}
        DEPENDS rigtailor-cli)
endforeach()
add_custom_target(rigtailor_reference ALL
    DEPENDS ${PROJECT_BINARY_DIR}/rigtailor-cli.man ${PROJECT_BINARY_DIR}/rigtailor-cli.bash)

# Debian 12's libstdc++ is older than GCC 16's, so the programs contain their own.
if(NOT RIGTAILOR_SANITIZE)
    foreach(program IN ITEMS rigtailor rigtailor-cli)
        target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc)
    endforeach()
endif()

set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS rigtailor rigtailor-cli)
install(FILES packaging/linux/rigtailor.desktop DESTINATION ${share}/applications)
install(FILES packaging/linux/rigtailor.xml DESTINATION ${share}/mime/packages)
install(FILES resources/icons/rigtailor.png DESTINATION ${share}/icons/hicolor/256x256/apps)
install(FILES packaging/linux/rigtailor.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/rigtailor-cli.man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME rigtailor-cli.1)
install(FILES ${PROJECT_BINARY_DIR}/rigtailor-cli.bash DESTINATION ${share}/bash-completion/completions
    RENAME rigtailor-cli)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${share}/doc/rigtailor)
install(FILES LICENSE DESTINATION ${share}/doc/rigtailor RENAME copyright)
install(DIRECTORY docs DESTINATION ${share}/doc/rigtailor)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME rigtailor)
set(CPACK_PACKAGE_CONTACT "The RigTailor developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Inspect and correct character rigs")
set(CPACK_PACKAGE_DESCRIPTION "A window and a command line for Source engine player models, humanoid maps,
retargeting, IK, garments and spline rigs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these at run time, so they cannot be found from the programs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, fonts-noto-cjk")
include(CPack)
