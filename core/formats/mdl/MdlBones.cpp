#include "core/formats/mdl/MdlBones.h"

#include "core/base/Limits.h"

namespace rigtailor::mdl {

Result<MdlBones> readMdlBones(RecordReader& mdl) {
    const std::vector<FileOffset> records = mdl.readTable(0, 156, 160, 216);
    RT_CHECK(checkLimit(limits::bones, records.size(), {mdl.file()}));
    if (records.empty()) {
        mdl.setError("The model has no bones");
    }
    MdlBones bones;
    std::vector<size_t> depths;
    for (const FileOffset record : records) {
        studio::StudioBone bone{mdl.readName(record, 0), mdl.readInt(record + 4)};
        const Eigen::Quaterniond rotation(mdl.readFloat(record + 56), mdl.readFloat(record + 44),
                                          mdl.readFloat(record + 48), mdl.readFloat(record + 52));
        if (bone.parent < noBone || bone.parent >= std::ssize(depths)) {
            mdl.setError(std::format("Bone '{}' has parent {}, which does not come before it", bone.name, bone.parent));
        } else if (rotation.norm() < 1e-6) {
            mdl.setError(std::format("Bone '{}' has no rotation", bone.name));
        }
        RT_CHECK(mdl.getStatus());
        depths.push_back(bone.parent == noBone ? 1 : depths[bone.parent] + 1);
        RT_CHECK(checkLimit(limits::hierarchyDepth, depths.back(), {mdl.file()}));
        bone.parentFromBone.translation() = mdl.readVector(record + 32);
        bone.parentFromBone.linear() = rotation.normalized().toRotationMatrix();
        bones.skeleton.push_back(std::move(bone));
        bones.encodings.push_back({mdl.readVector(record + 60), mdl.readVector(record + 72),
                                   mdl.readVector(record + 84), mdl.readMatrix(record + 96)});
    }
    RT_CHECK(mdl.getStatus());
    return bones;
}

}  // namespace rigtailor::mdl
