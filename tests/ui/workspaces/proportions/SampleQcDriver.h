#pragma once

#include "tests/ui/driver/WindowDriver.h"

namespace rigtailor::test {

/// Opens the sample with `extraLines` appended to its QC.
struct SampleQcDriver : WindowDriver {
    explicit SampleQcDriver(const std::string& extraLines = {}) {
        const auto qc = writeSampleQc(directory);
        appendToQc(extraLines);
        dropFiles({qc});
    }

    void appendToQc(const std::string& lines) const {
        directory.writeFile("model/mannequin.qc", directory.readFile("model/mannequin.qc") + lines);
    }

    TemporaryDirectory directory;
};

}  // namespace rigtailor::test
