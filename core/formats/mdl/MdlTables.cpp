#include "core/formats/mdl/MdlTables.h"

#include "core/formats/mdl/MdlHelperBones.h"

namespace rigtailor::mdl {
namespace {

Status checkMdlHeader(RecordReader& mdl) {
    const std::string magic = mdl.readPaddedName(0, 4);
    const int version = mdl.readInt(4);
    RT_CHECK(mdl.getStatus());
    if (magic == "IDSQ" || (magic == "IDST" && version <= 10)) {
        return makeError("mdl.goldsrc", {mdl.file()},
                         "This is a GoldSrc (Half-Life 1) model, not a Source one. Decompile it, and open its SMDs.");
    }
    if (magic != "IDST") {
        return makeError("mdl.not-source", {mdl.file()}, "This is {} a Source model. Export it as FBX, glTF or SMD.",
                         magic == "IDPO" ? "a Quake model, not" : "not");
    }
    if (version < 44 || version > 49) {
        return makeError("mdl.version", {mdl.file()},
                         "This model has version {}, and only 44 to 49 can be read. Decompile it, and open its QC.",
                         version);
    }
    if (const int length = mdl.readInt(76); length > mdl.size()) {
        mdl.setError(std::format("The file should have {} bytes, and has {}", length, mdl.size()));
    }
    return mdl.getStatus();
}

void readIkTables(RecordReader& mdl, MdlFile& file) {
    for (const FileOffset record : mdl.readTable(0, 284, 288, 16)) {
        IkChain chain{mdl.readName(record, 0)};
        const std::vector<FileOffset> joints = mdl.readTable(record, 8, 12, 28);
        for (const FileOffset joint : joints) {
            chain.joints.push_back(mdl.checkIndex(mdl.readInt(joint), file.model.bones.size(), "An IK chain's bone"));
        }
        file.model.ikChains.push_back(std::move(chain));
        // studiomdl stores NaN if it cannot derive a knee direction from the animations.
        const bool hasKnee = !joints.empty() && !std::isnan(mdl.readValue<float>(joints.front() + 4));
        file.kneeDirections.push_back(hasKnee ? mdl.readVector(joints.front() + 4) : Vector3d(0, 0, 0));
    }
    for (const FileOffset lock : mdl.readTable(0, 320, 324, 32)) {
        file.autoplayLocks.push_back({mdl.checkIndex(mdl.readInt(lock), file.model.ikChains.size(), "A lock's chain"),
                                      mdl.readFloat(lock + 4), mdl.readFloat(lock + 8)});
    }
}

void readAttachmentsAndHitboxes(RecordReader& mdl, MdlFile& file) {
    const size_t boneCount = file.model.bones.size();
    for (const FileOffset record : mdl.readTable(0, 240, 244, 92)) {
        file.model.attachments.push_back({mdl.readName(record, 0),
                                          mdl.checkIndex(mdl.readInt(record + 8), boneCount, "An attachment's bone"),
                                          Isometry3d(mdl.readMatrix(record + 12).matrix())});
    }
    for (const FileOffset set : mdl.readTable(0, 172, 176, 12)) {
        const std::string setName = mdl.readName(set, 0);
        for (const FileOffset box : mdl.readTable(set, 4, 8, 68)) {
            const BoneIndex bone = mdl.checkIndex(mdl.readInt(box), boneCount, "A hitbox's bone");
            const int group = mdl.readInt(box + 4);
            file.hitboxes.push_back({setName, bone, group, {mdl.readVector(box + 8), mdl.readVector(box + 20)}});
        }
    }
}

}  // namespace

Result<MdlFile> readMdlTables(RecordReader& mdl, MdlBones& bones) {
    RT_CHECK(checkMdlHeader(mdl));
    RT_TRY(bones, readMdlBones(mdl));
    MdlFile file{.version = mdl.readInt(4), .name = mdl.readPaddedName(12, 64), .model = {bones.skeleton}};
    for (const FileOffset include : mdl.readTable(0, 336, 340, 8)) {
        file.includedModels.push_back(mdl.readName(include, 4));
    }
    file.hasBodyParts = mdl.readInt(232) > 0;
    readIkTables(mdl, file);
    readAttachmentsAndHitboxes(mdl, file);
    readMdlHelperBones(mdl, file);
    RT_CHECK(mdl.getStatus());
    return file;
}

}  // namespace rigtailor::mdl
