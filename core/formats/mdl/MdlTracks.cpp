#include "core/formats/mdl/MdlTracks.h"

#include "core/formats/mdl/PackedNumbers.h"

#include <algorithm>

namespace rigtailor::mdl {
namespace {

enum TrackFlag {
    ConstantPosition = 0x01,
    ConstantRotation48 = 0x02,
    KeyedPosition = 0x04,
    KeyedRotation = 0x08,
    Delta = 0x10,
    ConstantRotation64 = 0x20,
};

constexpr int endOfTracks = 255;

void decodeTrack(RecordReader& data, FileOffset track, BoneIndex bone, const MdlBones& bones,
                 std::span<studio::StudioPose> frames) {
    const int flags = data.readValue<std::uint8_t>(track + 1);
    const auto hasFlag = [&](TrackFlag flag) { return (flags & flag) != 0; };
    const MdlBoneEncoding& encoding = bones.encodings[bone];
    const FileOffset rotationOffset = track + 4;
    const int rotation48Bytes = hasFlag(ConstantRotation48) || hasFlag(KeyedRotation) ? 6 : 0;
    const FileOffset positionOffset = rotationOffset + (hasFlag(ConstantRotation64) ? 8 : rotation48Bytes);

    Isometry3d constant = hasFlag(Delta) ? Isometry3d::Identity() : bones.skeleton[bone].parentFromBone;
    if (hasFlag(ConstantRotation48)) {
        constant.linear() = readQuaternion48(data, rotationOffset);
    } else if (hasFlag(ConstantRotation64)) {
        constant.linear() = readQuaternion64(data, rotationOffset);
    }
    if (hasFlag(ConstantPosition)) {
        constant.translation() = readHalfVector(data, positionOffset);
    }
    const auto rotations = decodeRuns(data, rotationOffset, rotationOffset, hasFlag(KeyedRotation) ? frames.size() : 0);
    const auto translations =
        decodeRuns(data, positionOffset, positionOffset, hasFlag(KeyedPosition) ? frames.size() : 0);
    const Vector3d baseRadians = hasFlag(Delta) ? Vector3d(0, 0, 0) : encoding.bindRadians;
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        Isometry3d& transform = frames[frame][bone] = constant;
        if (!rotations.empty()) {
            transform.linear() = eulerToRotation(baseRadians + rotations[frame].cwiseProduct(encoding.radiansScale));
        }
        if (!translations.empty()) {
            transform.translation() += translations[frame].cwiseProduct(encoding.positionScale);
        }
    }
}

}  // namespace

std::vector<Vector3d> decodeRuns(RecordReader& data, FileOffset offsets, FileOffset base, size_t frameCount) {
    std::vector<Vector3d> values(frameCount, Vector3d::Zero());
    for (int axis = 0; axis < 3 && frameCount > 0; ++axis) {
        FileOffset run = base + data.readValue<std::int16_t>(offsets + 2 * axis);
        for (size_t frame = 0; run != base && frame < frameCount;) {
            const auto [valueCount, runLength] = data.readValue<std::array<std::uint8_t, 2>>(run);
            if (valueCount == 0 || runLength == 0) {
                data.setError("A run of keys is empty");
                return values;
            }
            for (int step = 1; step <= runLength && frame < frameCount; ++step) {
                values[frame++][axis] = data.readValue<std::int16_t>(run + 2 * std::min<int>(step, valueCount));
            }
            run += 2 + 2 * valueCount;
        }
    }
    return values;
}

void decodeMdlTracks(RecordReader& data, FileOffset start, const MdlBones& bones,
                     std::span<studio::StudioPose> frames) {
    BoneIndex previous = noBone;
    for (FileOffset track = start;;) {
        const BoneIndex bone = data.readValue<std::uint8_t>(track);
        if (bone == endOfTracks && bones.skeleton.size() <= endOfTracks) {
            return;
        }
        if (bone <= previous || bone >= std::ssize(bones.skeleton)) {
            data.setError("A track's bone is out of order or does not exist");
            return;
        }
        decodeTrack(data, track, bone, bones, frames);
        const int nextOffset = data.readValue<std::uint16_t>(track + 2);
        if (nextOffset == 0) {
            return;
        }
        previous = bone;
        track += nextOffset;
    }
}

}  // namespace rigtailor::mdl
