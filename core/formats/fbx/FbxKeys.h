#pragma once

#include "core/formats/fbx/FbxDocument.h"

namespace rigtailor::fbx {

/// The bits of KeyAttrFlags. A key that is neither constant nor cubic is linear, and a cubic key with neither TCB nor
/// user tangents has auto tangents.
namespace keyFlag {
inline constexpr std::uint32_t constant = 0x2;
inline constexpr std::uint32_t cubic = 0x8;
inline constexpr std::uint32_t constantNext = 0x100;
inline constexpr std::uint32_t tcbTangent = 0x200;
inline constexpr std::uint32_t userTangent = 0x400;
inline constexpr std::uint32_t flatIfEqual = 0x1000;
inline constexpr std::uint32_t timeIndependent = 0x2000;
inline constexpr std::uint32_t noOvershoot = 0x4000;
inline constexpr std::uint32_t weightedStart = 0x1000000;
inline constexpr std::uint32_t weightedEnd = 0x2000000;
}  // namespace keyFlag

/// The interpolation from one key to the next.
struct FbxKeyAttributes {
    std::uint32_t flags = 0;
    /// User tangents: the start and end slopes, in value units per second. Auto tangents: the bias at the start, and
    /// the negated bias at the end, in percent. TCB tangents: tension, continuity and bias.
    std::array<float, 3> parameters{};
    float startWeight = 1.0F / 3;  ///< The fraction of the segment's duration that each handle spans.
    float endWeight = 1.0F / 3;

    bool hasFlag(std::uint32_t flag) const { return (flags & flag) != 0; }
};

/// Returns an upper bound on the number of keys of the curve `record`.
size_t countKeys(const FbxRecord& record);

/// Each reads one element per key of the FBX 6 or FBX 7 curve `record`. Times are in seconds, and non-decreasing.
Result<std::vector<double>> readKeyTimes(const FbxRecord& record, const FbxDocument& document);
Result<std::vector<float>> readKeyValues(const FbxRecord& record, const FbxDocument& document);
Result<std::vector<FbxKeyAttributes>> readKeyAttributes(const FbxRecord& record, const FbxDocument& document);

}  // namespace rigtailor::fbx
