#include "core/source/port/PortAttachments.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/source/References.h"
#include "core/source/game/GameRig.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns an attachment at `position` whose +X is forward and whose +Z is up.
studio::StudioAttachment makeForwardAttachment(std::string name, const PortSkeleton& skeleton,
                                               std::string_view coreBone, const Vector3d& position) {
    const BoneIndex bone = skeleton.findCoreBone(coreBone);
    Isometry3d modelFromAttachment(Eigen::AngleAxisd(toRadians(-90.0), Vector3d::UnitZ()));
    modelFromAttachment.translation() = position;
    return {std::move(name), bone, skeleton.bones[bone].modelFromBone.inverse() * modelFromAttachment};
}

bool hasAttachmentNamed(std::span<const studio::StudioAttachment> attachments, std::string_view name) {
    return std::ranges::any_of(attachments, [&](const auto& other) { return equalsIgnoringCase(other.name, name); });
}

void addSurvivorAttachments(std::vector<studio::StudioAttachment>& attachments, const PortSkeleton& skeleton,
                            const studio::StudioModel& stock) {
    const studio::StudioSkeleton bones = skeleton.toStudioSkeleton();
    const BoneIndex stockHead = findBipedBone(stock.bones, "Head1");
    const double stockHeight = stockHead == noBone ? 0 : studio::toModelSpace(stock.bones)[stockHead].translation().z();
    const double scale =
        stockHeight > 1 ? skeleton.getJointPosition(skeleton.findCoreBone("Head1")).z() / stockHeight : 1;
    for (studio::StudioAttachment attachment : stock.attachments) {
        const std::string& boneName = stock.bones[attachment.bone].name;
        if (const auto bone = studio::findBone(bones, boneName);
            bone && !hasAttachmentNamed(attachments, attachment.name)) {
            const std::string_view shortName = getShortBoneName(boneName);
            attachment.bone = *bone;
            attachment.boneFromAttachment.translation() *=
                shortName == "Pelvis" || shortName.starts_with("Spine") ? scale : 1;
            attachments.push_back(std::move(attachment));
        }
    }
}

}  // namespace

BodyLandmarks findBodyLandmarks(const humanoid::HumanoidMap& map, const SourceBody& body,
                                std::span<const RagdollPart> parts, std::span<const Vector3d> eyeCenters,
                                const std::optional<Vector3d>& mouthPosition) {
    using enum humanoid::Role;
    const Eigen::AlignedBox3d head = std::ranges::find(parts, HitGroup::Head, &RagdollPart::group)->computeBounds();
    const Eigen::AlignedBox3d chest = std::ranges::find(parts, HitGroup::Chest, &RagdollPart::group)->computeBounds();
    const Vector3d joint = body.getJointPosition(map[Head]);
    const double faceY = std::min(head.min().y() + 0.1 * head.sizes().y(), joint.y() - 0.05 * head.sizes().y());
    BodyLandmarks landmarks{.eyes = {joint.x(), faceY, head.center().z()},
                            .chest = {0, chest.min().y(), chest.center().z()}};
    if (eyeCenters.size() == 2) {
        landmarks.eyes = (eyeCenters[0] + eyeCenters[1]) / 2;
    } else if (map.hasRole(LeftEye) && map.hasRole(RightEye)) {
        landmarks.eyes = (body.getJointPosition(map[LeftEye]) + body.getJointPosition(map[RightEye])) / 2;
    }
    const double drop = std::max(0.6 * (landmarks.eyes.z() - head.min().z()), 0.1 * head.sizes().z());
    landmarks.mouth = {joint.x(), std::min(faceY, landmarks.eyes.y()), landmarks.eyes.z() - drop};
    if (mouthPosition && mouthPosition->z() < landmarks.eyes.z() && mouthPosition->y() < joint.y()) {
        landmarks.mouth = *mouthPosition;
    }
    return landmarks;
}

std::vector<studio::StudioAttachment> createGameAttachments(const PortSkeleton& skeleton,
                                                            const BodyLandmarks& landmarks,
                                                            const studio::StudioModel* stockSurvivor) {
    std::vector attachments{makeForwardAttachment("eyes", skeleton, "Head1", landmarks.eyes),
                            makeForwardAttachment("mouth", skeleton, "Head1", landmarks.mouth)};
    if (stockSurvivor != nullptr) {
        addSurvivorAttachments(attachments, skeleton, *stockSurvivor);
        return attachments;
    }
    attachments.push_back(makeForwardAttachment("chest", skeleton, "Spine2", landmarks.chest));
    const studio::StudioSkeleton bones = skeleton.toStudioSkeleton();
    const Isometry3d stockRotation = studio::qcNumbersToTransform(std::array<double, 6>{0, 0, 0, -90, -90, 0});
    for (const auto& [name, bone] : {std::pair{"anim_attachment_RH", "ValveBiped.Anim_Attachment_RH"},
                                     {"anim_attachment_LH", "ValveBiped.Anim_Attachment_LH"},
                                     {"anim_attachment_head", "ValveBiped.Bip01_Head1"}}) {
        attachments.push_back({name, studio::findBone(bones, bone).value(), stockRotation});
    }
    return attachments;
}

void addInputAttachments(std::vector<studio::StudioAttachment>& attachments, const Model& model, const SourceBody& body,
                         const PortSkeleton& skeleton) {
    for (const Attachment& attachment : model.attachments) {
        const std::string name = studio::toSmdBoneName(attachment.name);
        if (attachment.bone == noBone) {
            continue;
        }
        if (const std::string key = toLowerCase(name);
            isSourceFormat(model.format) && (key == "eyes" || key == "mouth" || key == "chest")) {
            std::erase_if(attachments, [&](const auto& other) { return equalsIgnoringCase(other.name, key); });
        }
        if (hasAttachmentNamed(attachments, name)) {
            continue;
        }
        const Transform& local = attachment.boneFromAttachment;
        Isometry3d modelFromAttachment =
            body.modelFromBone[attachment.bone] * local.rotation.cast<double>().normalized();
        modelFromAttachment.translation() =
            (body.modelFromInputBone[attachment.bone] * local.translation).cast<double>();
        const BoneIndex bone = std::max(skeleton.boneRemap[attachment.bone], 0);
        attachments.push_back({name, bone, skeleton.bones[bone].modelFromBone.inverse() * modelFromAttachment});
    }
}

}  // namespace rigtailor::source
