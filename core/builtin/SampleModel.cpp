#include "core/builtin/SampleModel.h"

#include "core/builtin/BodyMeshes.h"
#include "core/builtin/SampleClips.h"
#include "core/source/ModelConversion.h"
#include "core/source/References.h"

#include <ranges>

namespace rigtailor::builtin {
namespace {

constexpr float headScale = 1.6F;

/// Returns the scale of the parent offset of the bone `name`, relative to the stock skeleton.
double getLengthScale(std::string_view name) {
    constexpr std::array parts{"_Calf", "_Foot", "_UpperArm", "_Forearm", "_Hand", "_Finger", "_Attachment"};
    constexpr std::array scales{0.7, 0.66, 1.35, 1.1, 1.1, 1.3, 1.3};
    for (const auto& [part, scale] : std::views::zip(parts, scales)) {
        if (name.contains(part)) {
            return scale;
        }
    }
    return 1;
}

void addHatBones(studio::StudioSkeleton& skeleton) {
    const Anatomy body = computeAnatomy(source::toModel({.bones = skeleton}, {})).value();
    const Isometry3d headFromModel = studio::toModelSpace(skeleton)[body.head].inverse();
    const auto toHeadSpace = [&](const Vector3f& point) -> Vector3d {
        return headFromModel * (Vector3d(point.x(), -point.z(), point.y()) / studio::metersPerSourceUnit);
    };
    const Vector3d hat = toHeadSpace(computeHeadPoint(body, headScale, 0.7F));
    const Vector3d pompom = toHeadSpace(computeHeadPoint(body, headScale, 1.22F) - 1.3F * body.inch * body.forward);
    skeleton.push_back({"Hat", body.head, Isometry3d(Eigen::Translation3d(hat))});
    skeleton.push_back({"Hat_Bobble", BoneIndex(skeleton.size() - 1), Isometry3d(Eigen::Translation3d(pompom - hat))});
}

}  // namespace

studio::StudioSkeleton buildSampleSkeleton() {
    studio::StudioSkeleton skeleton = source::loadStockSkeleton(*source::findStockSet("hl2_female"));
    const BoneIndex foot = studio::findBone(skeleton, "ValveBiped.Bip01_L_Foot").value();
    const double stockAnkleHeight = studio::toModelSpace(skeleton)[foot].translation().z();
    for (studio::StudioBone& bone : skeleton) {
        bone.parentFromBone.translation() *= getLengthScale(bone.name);
    }
    const double ankleHeight = studio::toModelSpace(skeleton)[foot].translation().z();
    skeleton.front().parentFromBone.translation().z() -= ankleHeight - stockAnkleHeight;
    addHatBones(skeleton);
    return skeleton;
}

Model buildSampleModel() {
    Model model = source::toModel({.bones = buildSampleSkeleton()}, FileFormat::Sample);
    const Anatomy body = computeAnatomy(model).value();

    SkinnedMeshBuilder bodyBuilder(model.skeleton, body.pose, body.inch);
    buildBodyMesh(bodyBuilder, body, headScale);
    std::move(bodyBuilder).appendToModel("mannequin", model);

    SkinnedMeshBuilder hatBuilder(model.skeleton, body.pose, body.inch);
    buildHatMesh(hatBuilder, body, headScale, *model.skeleton.find("Hat"), *model.skeleton.find("Hat_Bobble"));
    std::move(hatBuilder).appendToModel("hat", model);
    model.bodyGroups = {{"hat", {{"hat", {1}}, {"blank", {}}}}};

    model.clips = {buildIdleClip(model, body), buildWalkClip(model, body)};
    return model;
}

}  // namespace rigtailor::builtin
