#include "tests/support/Test.h"

#include <algorithm>

namespace rigtailor::test {

std::vector<TestFactory>& getTestFactories() {
    static std::vector<TestFactory> factories;
    return factories;
}

const Diagnostic* findByCode(const Diagnostics& diagnostics, std::string_view code) {
    const auto found = std::ranges::find(diagnostics, code, &Diagnostic::code);
    return found == diagnostics.end() ? nullptr : &*found;
}

}  // namespace rigtailor::test
