rigtailor_tests(rigtailor_viewport rigtailor_builtin)

# Qt reads the screen's scale once, as it starts.
foreach(scale IN ITEMS 1.5 2)
    add_test(NAME ui/viewport/scale-${scale} COMMAND test_ui_viewport ViewportTest
             picksBoneUnderPointer picksDominantBoneOnMesh dragsGizmoAtRenderedPosition)
    set_tests_properties(ui/viewport/scale-${scale} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${scale})
endforeach()

add_test(NAME ui/viewport/no-opengl COMMAND test_ui_viewport FallbackTest)
set_tests_properties(ui/viewport/no-opengl PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
