#pragma once

#include <functional>
#include <string_view>

namespace rigtailor::bench {

/// Returns the median duration of `work` over at least five calls and about `budgetSeconds`, after one warm-up call.
double measureSeconds(const std::function<void()>& work, double budgetSeconds = 0.5);

/// Prints one aligned table row. `remark` is the target or the baseline, for example.
void printRow(std::string_view label, double value, std::string_view unit, std::string_view remark = {});

/// Prevents the compiler from eliminating the computation of `value`.
void doNotOptimize(const auto& value) {
    asm volatile("" : : "g"(&value) : "memory");
}

}  // namespace rigtailor::bench
