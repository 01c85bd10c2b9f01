#include "core/formats/mdl/MdlFrames.h"

#include "core/formats/mdl/PackedNumbers.h"

namespace rigtailor::mdl {
namespace {

/// The bone flag bits that select a value's encoding, in either the constant block or a frame block.
struct PackingBits {
    unsigned rotation48;
    unsigned smallestThree;
    unsigned halfFloats;
    unsigned floats;

    unsigned getRotationMask() const { return rotation48 | smallestThree; }
    unsigned getPositionMask() const { return halfFloats | floats; }
};

constexpr PackingBits constantBits{0x02, 0x40, 0x01, 0x20};
constexpr PackingBits keyedBits{0x08, 0x80, 0x04, 0x10};
constexpr int frameHeaderBytes = 24;

/// Each bone stores its rotation, then its position. Returns the number of bytes read.
FileOffset unpackPose(RecordReader& data, FileOffset start, std::span<const unsigned> flags, const PackingBits& bits,
                      studio::StudioPose& pose) {
    FileOffset offset = start;
    for (size_t bone = 0; bone < flags.size(); ++bone) {
        if ((flags[bone] & bits.getRotationMask()) != 0) {
            const bool isQuaternion48 = (flags[bone] & bits.rotation48) != 0;
            pose[bone].linear() = isQuaternion48 ? readQuaternion48(data, offset) : readQuaternion48S(data, offset);
            offset += 6;
        }
        if ((flags[bone] & bits.getPositionMask()) != 0) {
            const bool isHalfFloat = (flags[bone] & bits.halfFloats) != 0;
            pose[bone].translation() = isHalfFloat ? readHalfVector(data, offset) : data.readVector(offset);
            offset += isHalfFloat ? 6 : 12;
        }
    }
    return offset - start;
}

}  // namespace

void decodeMdlFrames(RecordReader& data, FileOffset start, const MdlBones& bones,
                     std::span<studio::StudioPose> frames) {
    std::vector<unsigned> flags;
    for (FileOffset bone = 0; bone < std::ssize(bones.skeleton); ++bone) {
        const unsigned boneFlags = flags.emplace_back(data.readValue<std::uint8_t>(start + frameHeaderBytes + bone));
        if (std::popcount(boneFlags & (constantBits.getRotationMask() | keyedBits.getRotationMask())) > 1 ||
            std::popcount(boneFlags & (constantBits.getPositionMask() | keyedBits.getPositionMask())) > 1) {
            data.setError("A bone has conflicting encoding flags");
        }
    }
    studio::StudioPose pose = frames.front();
    unpackPose(data, data.resolveOffset(start, 0), flags, constantBits, pose);
    const int frameBytes = data.readInt(start + 8);
    FileOffset offset = data.resolveOffset(start, 4);
    for (studio::StudioPose& frame : frames) {
        if (unpackPose(data, offset, flags, keyedBits, pose) != frameBytes) {
            data.setError("A frame has the wrong length");
            return;
        }
        frame = pose;
        offset += frameBytes;
    }
}

}  // namespace rigtailor::mdl
