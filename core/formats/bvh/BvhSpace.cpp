#include "core/formats/bvh/BvhSpace.h"

#include "core/animation/Sampling.h"
#include "core/model/Skinning.h"

namespace rigtailor::bvh {
namespace {

struct LengthUnit {
    std::string_view name;
    float meters;
    float minHeight;  ///< In meters. Rarer units have a narrower height range.
    float maxHeight;
};

constexpr auto lengthUnits = std::to_array<LengthUnit>({{"meters", 1, 0.5F, 2.5F},
                                                        {"centimeters", 0.01F, 0.85F, 2.5F},
                                                        {"millimeters", 0.001F, 0.85F, 2.5F},
                                                        {"inches", 0.0254F, 1.3F, 2.2F},
                                                        {"decimeters", 0.1F, 1.3F, 2.1F}});

constexpr float defaultHeight = 1.7F;

/// Whether the bounds indicate Z up. A quadruped also has a large Z extent, so the minimum Z must also be near 0.
bool isZUpCharacter(const Eigen::AlignedBox3f& restBounds, const Eigen::AlignedBox3f& firstFrameBounds) {
    return restBounds.sizes().z() > 2 * restBounds.sizes().y() &&
           firstFrameBounds.sizes().z() > 1.5F * firstFrameBounds.sizes().y() &&
           std::abs(firstFrameBounds.min().z()) < 0.1F * firstFrameBounds.sizes().z();
}

void scaleAndRotateRoots(Model& model, float scale, const Quaternionf& rotation) {
    Skeleton& skeleton = model.skeleton;
    const auto getBoneRotation = [&](BoneIndex bone) {
        return skeleton.bones[bone].parent == noBone ? rotation : Quaternionf::Identity();
    };
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        skeleton.nodePose[bone].translation = getBoneRotation(bone) * skeleton.nodePose[bone].translation * scale;
        skeleton.nodePose[bone].rotation = getBoneRotation(bone);
    }
    skeleton.bindPose = skeleton.nodePose;
    for (Clip& clip : model.clips) {
        for (BoneTracks& tracks : clip.bones) {
            const Quaternionf boneRotation = getBoneRotation(tracks.bone);
            std::ranges::for_each(tracks.translation.values, [&](Vector3f& key) { key = boneRotation * key * scale; });
            std::ranges::for_each(tracks.rotation.values, [&](Quaternionf& key) { key = boneRotation * key; });
        }
    }
}

}  // namespace

void guessBvhSpace(Model& model, const SourceLocation& location, Diagnostics& diagnostics) {
    const Skeleton& skeleton = model.skeleton;
    const auto restBounds = computePosedBounds(model, toModelSpace(skeleton, skeleton.nodePose));
    const Pose pose = model.clips.empty() ? skeleton.nodePose : animation::samplePose(skeleton, model.clips[0], 0);
    const auto firstFrameBounds = computePosedBounds(model, toModelSpace(skeleton, pose));
    // Some files have zero offsets and store all positions in the frames.
    const float restSize = restBounds.sizes().maxCoeff();
    const float size = restSize > 1e-6F ? restSize : firstFrameBounds.sizes().maxCoeff();
    const auto* const unit = std::ranges::find_if(lengthUnits, [&](const LengthUnit& candidate) {
        return size * candidate.meters >= candidate.minHeight && size * candidate.meters <= candidate.maxHeight;
    });
    float scale = 1;
    std::string guess = "its numbers were taken as meters";
    if (unit != lengthUnits.end()) {
        scale = unit->meters;
        guess = std::format("they were taken as {}, which makes it {:.2f} m", unit->name, size * scale);
    } else if (size > 1e-6F) {
        scale = defaultHeight / size;
        guess = std::format("no common unit makes that a person's height, so it was scaled to {} m", defaultHeight);
    }
    diagnostics.push_back(makeInfo("bvh.unit-guessed", location,
                                   "BVH has no unit. The character measures {:.4g} units; {}.", size, guess));

    const bool isZUp = isZUpCharacter(restBounds, firstFrameBounds);
    if (isZUp) {
        diagnostics.push_back(makeInfo("bvh.z-up", location, "The character is Z up, so it was rotated to Y up."));
    }
    scaleAndRotateRoots(model, scale,
                        isZUp ? computeShortestArc(Vector3f::UnitZ(), Vector3f::UnitY()) : Quaternionf::Identity());
}

}  // namespace rigtailor::bvh
