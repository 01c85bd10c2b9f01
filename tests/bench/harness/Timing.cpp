#include "tests/bench/harness/Timing.h"

#include <algorithm>
#include <chrono>
#include <print>
#include <vector>

namespace rigtailor::bench {

double measureSeconds(const std::function<void()>& work, double budgetSeconds) {
    using Clock = std::chrono::steady_clock;
    work();
    std::vector<double> times;
    for (double elapsed = 0; times.size() < 5 || elapsed < budgetSeconds; elapsed += times.back()) {
        const Clock::time_point start = Clock::now();
        work();
        times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void printRow(std::string_view label, double value, std::string_view unit, std::string_view remark) {
    std::print("{:<58} {:>10.2f} {:<10} {}\n", label, value, unit, remark);
}

}  // namespace rigtailor::bench
