#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace rigtailor::test {

/// Builds a leg with two hair bones as a PMX or PMD file. All values are in the file's units and left-handed axes.
///
/// The bones are センター (0, 8, 0), 左足 (1, 10, 0), 左ひざ (1, 5, 0), 左足首 (1, 1, 0), 左足ＩＫ at the ankle, 左足D,
/// which appends the rotation of 左足, and the simulated 髪２ (0, 12, 2) and 髪１ (0, 14, 2), stored child first.
/// One triangle is skinned to 左足 and 左ひざ. The morph あ moves its first vertex by (0, 0, 1).
struct MmdBuilder {
    float version = 2;
    bool isUtf8 = false;
    int indexSize = 2;
    int extraUvCount = 0;
    int rootParent = -1;
    std::string texture = "skin.png";

    /// Also has the group morph にっこり, which is half of あ, and a bone morph.
    std::string buildPmx() const;
    std::string buildPmd() const;
};

struct VmdBuilder {
    struct BoneKey {
        std::string bone;
        int frame = 0;
        std::array<float, 3> translation{};
        std::array<float, 4> rotation{0, 0, 0, 1};
        std::array<std::uint8_t, 4> curve{20, 20, 107, 107};  ///< For all four channels.
    };

    /// A morph's weight, or an IK bone's state as 0 or 1.
    struct ValueKey {
        std::string name;
        int frame = 0;
        float value = 0;
    };

    std::vector<BoneKey> boneKeys;
    std::vector<ValueKey> morphKeys;
    std::vector<ValueKey> ikKeys;
    int cameraKeyCount = 0;

    std::string build() const;
};

}  // namespace rigtailor::test
