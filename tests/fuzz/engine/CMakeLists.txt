if(RIGTAILOR_SANITIZE)
    rigtailor_program(fuzz QT PRIVATE rigtailor_fuzz_targets)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

    # Only what reads files reports its coverage; in the solvers that would slow the tests and guide nothing.
    foreach(library IN ITEMS assimp base bvh common fbx gltf image mdl mhclo mmd obj qc studio vmt vrd source assets project humanoid pose spline)
        target_compile_options(rigtailor_${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
    endforeach()
else()
    # Without libFuzzer it cannot be linked, but it is still compiled and linted.
    rigtailor_library(rigtailor_fuzz_entry QT PRIVATE rigtailor_fuzz_targets)
endif()
