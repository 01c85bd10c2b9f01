#pragma once

#include <array>
#include <cstdint>
#include <format>
#include <span>
#include <string>

namespace rigtailor::test {

/// Returns a PHY with one solid per name in `bones`, each jointed to the previous one with X limits of -10 and 20. A
/// solid has two hulls that share their points: the triangle (1 0 0), (0 2 0), (0 0 3) in Source units, and its
/// reverse.
inline std::string buildPhy(std::span<const std::string> bones, std::int32_t checksum) {
    std::string bytes;
    const auto appendValues = [&]<class T>(std::initializer_list<T> values) {
        bytes.append(reinterpret_cast<const char*>(values.begin()), sizeof(T) * values.size());
    };
    appendValues({16, 0, static_cast<int>(bones.size()), checksum});
    std::string text;
    for (size_t index = 0; index < bones.size(); ++index) {
        constexpr int signature = 0x59485056;  // "VPHY".
        constexpr float meters = 0.0254F;
        appendValues({272, signature, 0x100, 244, 0, 0, 0, 0});
        appendValues({0, 0, 0, 0, 0, 0, 0, 0, 48, 0, 0, 0});
        // The tree: a branch and two leaves.
        appendValues({56, 0, 0, 0, 0, 0, 0, 0, 56, 0, 0, 0, 0, 0, 0, 60, 0, 0, 0, 0, 0});
        appendValues({64, 0, 0, 1, 0, 0, 1, 2, 32, 0, 0, 1, 0, 2, 1, 0});
        appendValues({meters, 0.F, 0.F, 0.F, 0.F, 0.F, 2 * meters, 0.F, 0.F, -3 * meters, 0.F, 0.F});
        text += std::format("solid {{ index {} name \"{}\" mass 2.5 surfaceprop flesh }}\n", index, bones[index]);
        if (index > 0) {
            text += std::format("ragdollconstraint {{ parent {} child {} xmin -10 xmax 20 }}\n", index - 1, index);
        }
    }
    return bytes + text + '\0';
}

}  // namespace rigtailor::test
