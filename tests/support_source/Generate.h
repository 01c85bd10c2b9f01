#pragma once

#include "core/source/trick/TrickPlan.h"

namespace rigtailor::test {

struct GeneratedTrick {
    source::TrickPlan plan;
    Diagnostics diagnostics;
};

/// Plans the trick and writes its files.
Result<GeneratedTrick> generateTrick(const fs::path& qc, source::TrickOptions options = {});

inline Result<GeneratedTrick> patchTrick(const fs::path& qc) {
    return generateTrick(qc, {.patchesQc = true});
}

}  // namespace rigtailor::test
