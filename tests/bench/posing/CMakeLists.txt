rigtailor_benchmark(bench_posing PRIVATE rigtailor_bench_harness rigtailor_commands)
target_sources(bench_posing PRIVATE ../animation/AllocationCount.cpp)
