#pragma once

#include "core/formats/vrd/HelperBone.h"
#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

/// The number of bones that `generateForearmHelpers` adds.
inline constexpr size_t generatedHelpersPerForearm = 2;

/// Returns the input's weighted bones that lie on the forearm `side` ("L_" or "R_") of `core`.
std::vector<BoneIndex> findForearmTwistBones(std::span<const PortBone> core, std::string_view side,
                                             const Skeleton& skeleton, const SourceBody& body);

/// Makes the ported bones of `twistBones` follow the hand's roll, each in proportion to the position of its skin along
/// the forearm. They get the forearm as their parent, its axes, and names that a VRD can express.
std::vector<vrd::HelperBone> driveForearmTwistBones(PortSkeleton& skeleton, std::string_view side,
                                                    std::span<const BoneIndex> twistBones, const SourceBody& body);

/// Adds helper bones at the middle and the end of the forearm `side`, and distributes the forearm's weights in `meshes`
/// along them. The result may exceed three weights per vertex.
std::vector<vrd::HelperBone> generateForearmHelpers(PortSkeleton& skeleton, std::string_view side,
                                                    std::span<studio::StudioMesh> meshes);

/// Converts the procedural bones of a Source input, whose indices refer to `inputSkeleton` and whose lengths are the
/// port's, to the bones and axes of `skeleton`. A helper is skipped if the port changed its parent or its control's, or
/// a VRD cannot name its bones.
std::vector<vrd::HelperBone> convertInputHelpers(std::span<const vrd::HelperBone> helpers, const PortSkeleton& skeleton,
                                                 const Skeleton& inputSkeleton, const SourceBody& body,
                                                 PortReport& report);

}  // namespace rigtailor::source
