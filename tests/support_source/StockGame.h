#pragma once

#include "core/source/References.h"
#include "core/source/game/GameRig.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support_source/ByteBuilder.h"

namespace rigtailor::test {

/// Builds an MDL without meshes.
struct AnimationLibraryBuilder {
    struct Animation {
        std::vector<studio::StudioPose> frames;
        /// If set, a `touch` rule holds the left hand at this transform in the space of the first bone.
        std::optional<Isometry3d> leftHandTarget;
    };

    struct Sequence {
        std::string name;
        std::string activity;
        std::vector<Animation> cells;
        int flags = 0;
        int poseParameter = -1;  ///< 0 is move_x and 1 is aim_yaw. Both range from -1 to 1.
        int layer = -1;
        BoneIndex maskedBone = noBone;                       ///< Has a weight of 0.
        std::array<float, 4> layerRamp{NAN, NAN, NAN, NAN};  ///< studiomdl writes NaN for a single frame.
        bool locksLeftFoot = false;
    };

    static constexpr int hiddenDeltaFlags = 0x414;

    studio::StudioSkeleton bones;
    std::vector<Sequence> sequences;
    std::string includedModel;

    std::string serialize() const {
        ByteBuilder file{"IDST"};
        file.allocate(404);
        file.set(4, {48});
        int record = file.addTable(0, 156, 160, static_cast<int>(bones.size()), 216);
        for (const studio::StudioBone& bone : bones) {
            file.addName(record, 0, bone.name);
            file.set(record + 4, {bone.parent});
            setTransform(file, record + 32, bone.parentFromBone);
            record += 216;
        }
        record = file.addTable(0, 300, 304, 2, 20);
        for (const char* name : {"move_x", "aim_yaw"}) {
            file.addName(record, 0, name);
            file.set<float>(record + 8, {-1, 1});
            record += 20;
        }
        if (!includedModel.empty()) {
            file.addName(file.addTable(0, 336, 340, 1, 8), 4, includedModel);
        }
        addSequences(file);
        return file.bytes;
    }

    static void setTransform(ByteBuilder& file, int offset, const Isometry3d& transform) {
        const Vector3f position = transform.translation().cast<float>();
        const Quaternionf rotation(transform.linear().cast<float>());
        file.set(offset,
                 {position.x(), position.y(), position.z(), rotation.x(), rotation.y(), rotation.z(), rotation.w()});
    }

    /// Uses the per-frame encoding: a 48-bit quaternion and three floats per bone.
    void addAnimation(ByteBuilder& file, int record, const Animation& animation, int flags) const {
        const auto boneCount = static_cast<int>(bones.size());
        file.set(record + 8, {30.0F});
        file.set(record + 12, {0x40 | (flags & 0x04), static_cast<int>(animation.frames.size())});
        const int start = file.allocate(24);
        file.set(record + 56, {start - record});
        file.set(start, {0, 24 + boneCount, 18 * boneCount});
        file.bytes.append(boneCount, 0x18);
        for (const Isometry3d& transform : animation.frames | std::views::join) {
            Quaterniond rotation(transform.linear());
            rotation.coeffs() *= rotation.w() < 0 ? -1 : 1;
            const auto pack = [](double value, int half) {
                return static_cast<std::uint16_t>(
                    std::min<int>(static_cast<int>(std::lround((value + 1) * half)), 2 * half - 1));
            };
            const Vector3f position = transform.translation().cast<float>();
            file.set(file.allocate(6),
                     {pack(rotation.x(), 32768), pack(rotation.y(), 32768), pack(rotation.z(), 16384)});
            file.set(file.allocate(12), {position.x(), position.y(), position.z()});
        }
        if (animation.leftHandTarget) {
            const int rule = file.addTable(record, 60, 64, 1, 152);
            file.set(rule + 4, {1, 1, 0});
            file.set<float>(rule + 76, {0, 0, 1, 1});
            file.set(rule + 72, {file.allocate(0) - rule});
            for (size_t frame = 0; frame < animation.frames.size(); ++frame) {
                setTransform(file, file.allocate(28), *animation.leftHandTarget);
            }
        }
    }

    void addSequences(ByteBuilder& file) const {
        const auto cellCount =
            std::ranges::distance(sequences | std::views::transform(&Sequence::cells) | std::views::join);
        const int animations = file.addTable(0, 180, 184, static_cast<int>(cellCount), 100);
        int record = file.addTable(0, 188, 192, static_cast<int>(sequences.size()), 212);
        std::int16_t animation = 0;
        for (const Sequence& sequence : sequences) {
            file.addName(record, 4, sequence.name);
            file.addName(record, 8, sequence.activity);
            file.set(record + 12, {sequence.flags});
            file.set(record + 72, {1, sequence.poseParameter, -1});
            file.set<float>(record + 84, {-1, 0, 1, 0});
            int blend = file.addTable(record, 68, 60, static_cast<int>(sequence.cells.size()), 2);
            for (const Animation& cell : sequence.cells) {
                addAnimation(file, animations + 100 * animation, cell, sequence.flags);
                file.set(std::exchange(blend, blend + 2), {animation++});
            }
            if (sequence.layer >= 0) {
                const int layer = file.addTable(record, 148, 152, 1, 24);
                file.set(layer, {sequence.layer});
                file.set(layer + 8, {sequence.layerRamp});
            }
            if (sequence.locksLeftFoot) {
                const int lock = file.addTable(record, 164, 168, 1, 32);
                file.set(lock, {3});
                file.set(lock + 4, {1.0F});
            }
            file.set(record + 156, {file.allocate(0) - record});
            for (BoneIndex bone = 0; bone < std::ssize(bones); ++bone) {
                file.set(file.allocate(4), {bone == sequence.maskedBone ? 0.0F : 1.0F});
            }
            record += 212;
        }
    }
};

/// Returns a library on the female skeleton:
/// - "idle_all_01" stands.
/// - "walk_all" blends over move_x, from 5 frames with the pelvis lowered by 2 to 3 frames with it raised by 2.
/// - "idle_ar2" holds the left hand at `leftHandTarget`. Its layer "aim" moves the head by aim_yaw along its X axis,
///   and would move the neck likewise, if its weight list did not exclude that.
inline AnimationLibraryBuilder createStockLibrary(const Vector3d& leftHandTarget = {8, 10, 8}) {
    const studio::StudioSkeleton bones = source::loadStockSkeleton(*source::findStockSet("hl2_female"));
    const studio::StudioPose standing = source::computeUprightBindPose(bones, source::QcState().getRootRotation());
    const auto raisePelvis = [&](double height, size_t frameCount) {
        studio::StudioPose pose = standing;
        pose.front().translation().z() += height;
        return AnimationLibraryBuilder::Animation{std::vector(frameCount, pose)};
    };
    const BoneIndex neck = source::findBipedBone(bones, "Neck1");
    const auto moveHead = [&](double offset) {
        studio::StudioPose delta(bones.size(), Isometry3d::Identity());
        delta[neck].translation().x() = delta[source::findBipedBone(bones, "Head1")].translation().x() = offset;
        return AnimationLibraryBuilder::Animation{{delta}};
    };
    return {bones,
            {{"idle_all_01", "ACT_HL2MP_IDLE", {raisePelvis(0, 2)}},
             {"walk_all", "ACT_HL2MP_WALK", {raisePelvis(-2, 5), raisePelvis(2, 3)}, 0, 0},
             {"aim", "", {moveHead(-1), moveHead(1)}, AnimationLibraryBuilder::hiddenDeltaFlags, 1, -1, neck},
             {"idle_ar2",
              "ACT_HL2MP_IDLE_AR2",
              {{{standing, standing}, Isometry3d(Eigen::Translation3d(leftHandTarget))}},
              0,
              -1,
              2}}};
}

/// Writes a game with `library` as f_anm.mdl, a world model for "ar2", and a view model for "pistol" whose sequence
/// "idle01" has the root at (10, 0, -5). An add-on replaces f_anm.mdl with an invalid file. Returns the game's
/// directory.
inline fs::path writeStockGame(const TemporaryDirectory& directory,
                               const AnimationLibraryBuilder& library = createStockLibrary()) {
    directory.writeFile("game/mod/models/f_anm.mdl", library.serialize());
    directory.writeFile("game/mod/addons/base/models/f_anm.mdl", "invalid");
    directory.writeFile("game/mod/models/weapons/w_irifle.mdl",
                        AnimationLibraryBuilder{{{"ValveBiped.Bip01_R_Hand"}}}.serialize());
    const studio::StudioSkeleton arms = source::loadStockSkeleton(*source::findStockSet(source::firstPersonArmsId));
    studio::StudioPose pose = source::getBindPose(arms);
    pose.front().translation() = Vector3d(10, 0, -5);
    directory.writeFile("game/mod/models/weapons/c_pistol.mdl",
                        AnimationLibraryBuilder{arms, {{"idle01", "ACT_VM_IDLE", {{{pose, pose}}}}}}.serialize());
    return directory
        .writeFile("game/mod/gameinfo.txt",
                   "GameInfo { FileSystem { SearchPaths {\ngame mod/addons/*\ngame mod\n} } }\n")
        .parent_path();
}

}  // namespace rigtailor::test
