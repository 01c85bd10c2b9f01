#include "core/formats/mdl/MdlAnimations.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/mdl/AnimationDecoder.h"

namespace rigtailor::mdl {
namespace {

/// Converts the delta `frames` to absolute poses by adding them to the bind pose.
void addToBindPose(std::span<studio::StudioPose> frames, const studio::StudioSkeleton& bind, bool isPost) {
    // A root bone's delta is in game space, which is rotated 90 degrees from the bind pose's space.
    const Matrix3d bindFromGame = eulerToRotation({0, 0, toRadians(-90.0)});
    for (studio::StudioPose& pose : frames) {
        for (size_t bone = 0; bone < bind.size(); ++bone) {
            const Matrix3d space = bind[bone].parent == noBone ? bindFromGame : Matrix3d::Identity();
            const Matrix3d base = bind[bone].parentFromBone.linear();
            const Matrix3d deltaRotation = pose[bone].linear();
            const Vector3d deltaTranslation = space * pose[bone].translation();
            pose[bone].linear() =
                isPost ? Matrix3d(base * deltaRotation) : Matrix3d(space * deltaRotation * space.transpose() * base);
            pose[bone].translation() = bind[bone].parentFromBone.translation() + deltaTranslation;
        }
    }
}

}  // namespace

MdlSequence readMdlSequence(RecordReader& mdl, FileOffset record, size_t animationCount) {
    constexpr std::uint32_t forwardDeclaredFlag = 0x800;
    MdlSequence sequence{mdl.readName(record, 4), mdl.readName(record, 8), mdl.readValue<std::uint32_t>(record + 12)};
    const std::int64_t blends = std::int64_t{mdl.readInt(record + 68)} * mdl.readInt(record + 72);
    if ((sequence.flags & forwardDeclaredFlag) == 0) {
        for (const FileOffset blend : mdl.readTable(mdl.resolveOffset(record, 60), blends, 2)) {
            sequence.animations.push_back(
                mdl.checkIndex(mdl.readValue<std::int16_t>(blend), animationCount, "A sequence's animation"));
        }
    }
    return sequence;
}

MdlAnimationHeader readMdlAnimationHeader(RecordReader& mdl, FileOffset record) {
    const std::string name = mdl.readName(record, 4);
    const double rate = mdl.readFloat(record + 8);
    // Static poses often have a frame rate of 0.
    return {name.substr(name.starts_with('@') ? 1 : 0), rate > 1e-3 ? rate : 30,
            std::clamp(mdl.readInt(record + 16), 1, static_cast<int>(limits::studioFrames.maximum))};
}

Status readMdlAnimations(RecordReader& mdl, const MdlBones& bones, MdlFile& file, ReadContext& context) {
    const std::vector<FileOffset> records = mdl.readTable(0, 180, 184, 100);
    for (const FileOffset record : mdl.readTable(0, 188, 192, 212)) {
        file.sequences.push_back(readMdlSequence(mdl, record, records.size()));
    }
    RT_TRY(AnimationDecoder decoder, AnimationDecoder::create(mdl, bones, context.files));
    std::vector<bool> isPost(records.size());
    for (const MdlSequence& sequence : file.sequences) {
        for (const int animation : sequence.animations) {
            isPost[animation] = isPost[animation] || sequence.isPost();
        }
    }
    std::map<std::string, std::vector<std::string>> unreadByReason;
    for (size_t index = 0; index < records.size(); ++index) {
        RT_CHECK(context.job.reportProgress(static_cast<double>(index) / records.size(), "Reading clips"));
        const MdlAnimationHeader header = readMdlAnimationHeader(mdl, records[index]);
        RT_CHECK(mdl.getStatus());
        MdlAnimation& animation = file.animations.emplace_back();
        animation.name = header.name;
        animation.isDelta = (mdl.readInt(records[index] + 12) & DeltaAnimation) != 0;
        Result<std::vector<studio::StudioPose>> frames = decoder.decodeAnimation(records[index]);
        if (!frames) {
            unreadByReason[frames.error().message].push_back(animation.name);
            continue;
        }
        animation.firstFrame = frames->front();
        if (animation.isDelta) {
            addToBindPose(*frames, bones.skeleton, isPost[index]);
        }
        animation.clip = static_cast<int>(file.model.clips.size());
        file.model.clips.push_back({animation.name, header.framesPerSecond, *std::move(frames), animation.isDelta});
    }
    for (const auto& [reason, names] : unreadByReason) {
        context.diagnostics.push_back(makeWarning("mdl.unread-clips", {mdl.file()}, "{} ({}) could not be read: {}.",
                                                  formatCount(names.size(), "clip"), formatList(names, 12), reason));
    }
    return {};
}

}  // namespace rigtailor::mdl
