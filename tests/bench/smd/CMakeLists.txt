find_package(assimp REQUIRED)

rigtailor_benchmark(bench_smd PRIVATE rigtailor_bench_harness rigtailor_studio assimp::assimp)
