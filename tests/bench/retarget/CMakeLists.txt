rigtailor_benchmark(bench_retarget PRIVATE rigtailor_bench_harness rigtailor_assets rigtailor_retarget Qt6::Core)
configure_file(time-three.mjs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/time-three.mjs COPYONLY)
