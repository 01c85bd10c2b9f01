#pragma once

#include "core/base/Result.h"

#include <cstdint>
#include <string_view>

namespace rigtailor::inline base {

/// An upper bound on input, far above normal use, so that a malformed file cannot exhaust time or memory.
struct Limit {
    std::string_view name;
    std::uint64_t maximum;
};

namespace limits {
inline constexpr Limit fileBytes{"bytes in a file", 1ULL << 30};
inline constexpr Limit bones{"bones", 16'384};
inline constexpr Limit hierarchyDepth{"levels of hierarchy", 1'024};
inline constexpr Limit vertices{"vertices", 20'000'000};
inline constexpr Limit clipSamples{"samples in a clip (frames times bones)", 100'000'000};
inline constexpr Limit qcNesting{"nested includes or macros", 64};
inline constexpr Limit expandedQcBytes{"bytes of expanded QC", 64ULL << 20};
inline constexpr Limit imageSide{"pixels along an image's side", 16'384};
/// Lower than `clipSamples`, because a few bytes can declare a frame, and each sample is a matrix of doubles.
inline constexpr Limit studioSamples{"samples in a Source file's clips (frames times bones)", 16'000'000};
/// DMX and MDL store a clip's length as one number, which can be huge in a corrupt file. studiomdl's limit is 5,000.
inline constexpr Limit studioFrames{"frames in a DMX or MDL clip", 20'000};
inline constexpr Limit flexOffsets{"flex offsets (flexes times the vertices of their meshes)", 40'000'000};
inline constexpr Limit influencesPerVertex{"bone weights on one vertex", 256};
inline constexpr Limit studioNameBytes{"bytes in a name", 1'024};
/// The JSON library copies and prints recursively, so deeper nesting could overflow the stack.
inline constexpr Limit jsonNesting{"levels of JSON nesting", 128};
inline constexpr Limit jsonValues{"JSON values", 5'000'000};
/// `Json` preserves key order, so each insertion is a linear search.
inline constexpr Limit jsonKeys{"keys in one JSON object", 4'096};
inline constexpr Limit importedObjects{"objects or materials", 16'384};
inline constexpr Limit polygonCorners{"corners in one polygon", 4'096};
inline constexpr Limit fbxDeformations{"blend shape offsets and skin weights", 100'000'000};
inline constexpr Limit fbxNesting{"nested FBX records", 64};
inline constexpr Limit fbxKeys{"animation keys in an FBX file", 100'000'000};
inline constexpr Limit fbxSamples{"samples in an FBX file's clips (frames times nodes)", 250'000'000};
inline constexpr Limit bvhNameBytes{"bytes in a name", 1'024};
}  // namespace limits

/// Fails with "input.limit" if `count` exceeds `limit`.
Status checkLimit(const Limit& limit, std::uint64_t count, const SourceLocation& location);

}  // namespace rigtailor::inline base
