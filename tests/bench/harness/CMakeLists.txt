# Each sibling directory is a benchmark program. They print timings and assert nothing, so CTest does not run them.
rigtailor_library(rigtailor_bench_harness PUBLIC rigtailor_base)
set_target_properties(rigtailor_bench_harness PROPERTIES EXCLUDE_FROM_ALL ON)
