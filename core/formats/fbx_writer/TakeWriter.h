#pragma once

#include "core/formats/fbx_writer/SceneEncoder.h"

namespace rigtailor::fbx::writer {

/// The objects that takes animate.
struct AnimationTargets {
    std::vector<ObjectId> boneIds;
    std::vector<ObjectId> objectIds;                     ///< By scene object.
    std::vector<std::vector<ObjectId>> morphChannelIds;  ///< By mesh, then by morph. Empty for an omitted mesh.
};

/// Converts `seconds` to FBX time. A time within rounding error of a frame is placed exactly on it.
std::int64_t toTicks(float seconds, float framesPerSecond);

/// Writes one animation stack per clip. A value that any clip animates, or that differs between the node pose and the
/// bind pose, has a curve in every stack, because importers disagree on the value of a property without one.
Status writeAnimationStacks(SceneEncoder& scene, const Model& model, const AnimationTargets& targets,
                            FeatureCounts& dropped);

/// Writes the Takes record, which lists the stacks.
void writeTakeList(RecordEncoder& file, const Model& model);

}  // namespace rigtailor::fbx::writer
