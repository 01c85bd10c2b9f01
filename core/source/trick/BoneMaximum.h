#pragma once

#include <string>

namespace rigtailor::source {

/// The maximum of a per-bone metric, and the name of that bone.
struct BoneMaximum {
    double magnitude = 0;
    std::string name;

    void updateMaximum(double value, const std::string& bone) {
        if (value > magnitude) {
            *this = {value, bone};
        }
    }
};

}  // namespace rigtailor::source
