#include "core/formats/mdl/MdlHelperBones.h"

#include "core/formats/mdl/PackedNumbers.h"

#include <cmath>

namespace rigtailor::mdl {
namespace {

/// Reads the tolerance at `offset`. The file stores its reciprocal, which is infinite for a tolerance of 0.
double readTriggerTolerance(RecordReader& mdl, FileOffset offset) {
    return std::isinf(mdl.readValue<float>(offset)) ? 0 : 1 / std::max(mdl.readFloat(offset), 1e-6);
}

JiggleRule readJiggleBone(RecordReader& mdl, FileOffset rule, BoneIndex bone) {
    const int flags = mdl.readInt(rule);
    JiggleRule result{{.bone = bone,
                       .length = mdl.readFloat(rule + 4),
                       .tipMass = mdl.readFloat(rule + 8),
                       .yawStiffness = mdl.readFloat(rule + 12),
                       .yawDamping = mdl.readFloat(rule + 16),
                       .pitchStiffness = mdl.readFloat(rule + 20),
                       .pitchDamping = mdl.readFloat(rule + 24),
                       .maxAngle = (flags & 0x10) != 0 ? std::optional(mdl.readFloat(rule + 36)) : std::nullopt,
                       .isFlexible = (flags & 0x1) != 0,
                       .isRigid = (flags & 0x2) != 0,
                       .hasAxisConstraint = (flags & 0xC) != 0,
                       .hasBaseMotion = (flags & 0xC0) != 0}};
    result.keepsLength = (flags & 0x20) != 0;
    result.alongStiffness = mdl.readFloat(rule + 28);
    result.alongDamping = mdl.readFloat(rule + 32);
    for (int axis = 0; axis < 2; ++axis) {
        const FileOffset range = rule + 40 + 16 * axis;
        result.hasTipRange[axis] = (flags & (0x4 << axis)) != 0;
        result.tipRanges[axis] = {mdl.readFloat(range), mdl.readFloat(range + 4), mdl.readFloat(range + 8),
                                  mdl.readFloat(range + 12)};
    }
    result.hasBaseSpring = (flags & 0x40) != 0;
    if (result.hasBaseSpring) {
        result.baseMass = mdl.readFloat(rule + 72);
        result.baseStiffness = mdl.readFloat(rule + 76);
        result.baseDamping = mdl.readFloat(rule + 80);
        for (int axis = 0; axis < 3; ++axis) {
            const Vector3d range = mdl.readVector(rule + 84 + 12 * axis);
            result.baseRanges[axis] = {range[0], range[1], range[2]};
        }
    }
    return result;
}

}  // namespace

void readMdlHelperBones(RecordReader& mdl, MdlFile& file) {
    constexpr int quatInterpType = 2;
    constexpr int jiggleType = 5;
    for (BoneIndex bone = 0; bone < std::ssize(file.model.bones); ++bone) {
        const FileOffset record = mdl.resolveOffset(0, 160) + FileOffset{216} * bone;
        const int kind = mdl.readInt(record + 164);
        vrd::HelperBone helper{bone};
        if (kind == quatInterpType) {
            const FileOffset rule = mdl.resolveOffset(record, 168);
            helper.control = mdl.checkIndex(mdl.readInt(rule), file.model.bones.size(), "A helper bone's control");
            for (const FileOffset row : mdl.readTable(rule, 4, 8, 48)) {
                helper.triggers.push_back({readTriggerTolerance(mdl, row), readUnitQuaternion(mdl, row + 4),
                                           readUnitQuaternion(mdl, row + 32), mdl.readVector(row + 20)});
            }
        } else if (kind == jiggleType && mdl.readInt(record + 168) != 0) {
            file.jiggleRules.push_back(readJiggleBone(mdl, mdl.resolveOffset(record, 168), bone));
            file.model.jiggleBones.push_back(file.jiggleRules.back());
        }
        if (!helper.triggers.empty()) {
            file.helperBones.push_back(std::move(helper));
        } else if (kind != 0) {
            file.otherProceduralBones.push_back(bone);
        }
    }
}

}  // namespace rigtailor::mdl
