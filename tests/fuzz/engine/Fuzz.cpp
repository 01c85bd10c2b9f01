#include "core/base/FilePlan.h"
#include "tests/fuzz/targets/FuzzTarget.h"
#include "tests/support/Test.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <print>

namespace {

rigtailor::test::FuzzTarget selectedTarget;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these by name.

/// `fuzz DIRECTORY [libFuzzer options]` writes the seeds into DIRECTORY, whose name selects the target. Without
/// arguments, it lists the targets.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace rigtailor;
    const std::vector<test::FuzzTarget> targets = test::getFuzzTargets();
    const std::filesystem::path first = *argc > 1 ? (*argv)[1] : "";
    const bool isOneInput = std::filesystem::is_regular_file(first);
    const std::filesystem::path directory = isOneInput ? first.parent_path() : first;
    const auto found = std::ranges::find(targets, directory.filename().string(), &test::FuzzTarget::name);
    if (found == targets.end()) {
        for (const test::FuzzTarget& target : targets) {
            std::print("{}\n", target.name);
        }
        std::exit(first.empty() ? 0 : 2);
    }
    selectedTarget = *found;
    FilePlan plan;
    for (std::string& seed : selectedTarget.createSeeds()) {
        plan.push_back({directory / std::format("seed-{}", plan.size()), std::move(seed)});
    }
    if (!isOneInput) {
        test::unwrap(commitFiles(plan));
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
    static_cast<void>(selectedTarget.run({reinterpret_cast<const char*>(data), size}));
    return 0;
}

// NOLINTEND(readability-identifier-naming)
