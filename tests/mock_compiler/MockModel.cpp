#include "tests/mock_compiler/MockModel.h"

#include "core/formats/studio/StudioFile.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/compiler/QcModel.h"
#include "core/source/trick/ExistingTricks.h"
#include "tests/mock_compiler/PhyBuilder.h"
#include "tests/support_source/ByteBuilder.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::test {
namespace {

constexpr int mockChecksum = 77;

int addRecords(ByteBuilder& mdl, int countField, size_t count, int recordBytes) {
    return mdl.addTable(0, countField, countField + 4, static_cast<int>(count), recordBytes);
}

void setMatrix(ByteBuilder& mdl, int offset, const Isometry3d& transform) {
    for (int element = 0; element < 12; ++element) {
        mdl.set(offset + 4 * element, {static_cast<float>(transform(element / 4, element % 4))});
    }
}

void addMockBones(ByteBuilder& mdl, const studio::StudioModel& model) {
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(model.bones);
    int record = addRecords(mdl, 156, model.bones.size(), 216);
    for (size_t index = 0; index < model.bones.size(); ++index, record += 216) {
        const studio::StudioBone& bone = model.bones[index];
        const Vector3f position = bone.parentFromBone.translation().cast<float>();
        const Eigen::Quaternionf rotation(bone.parentFromBone.linear().cast<float>());
        mdl.addName(record, 0, bone.name);
        mdl.set(record + 4, {bone.parent});
        mdl.set(record + 32,
                {position.x(), position.y(), position.z(), rotation.x(), rotation.y(), rotation.z(), rotation.w()});
        setMatrix(mdl, record + 96, modelFromBone[index].inverse());
    }
    record = addRecords(mdl, 240, model.attachments.size(), 92);
    for (const studio::StudioAttachment& attachment : model.attachments) {
        mdl.addName(record, 0, attachment.name);
        mdl.set(record + 8, {attachment.bone});
        setMatrix(mdl, std::exchange(record, record + 92) + 12, attachment.boneFromAttachment);
    }
}

void addMockNames(ByteBuilder& mdl, const source::QcDescription& qc, const studio::StudioModel& model) {
    int record = addRecords(mdl, 204, model.materials.size(), 64);
    for (const std::string& material : model.materials) {
        mdl.addName(std::exchange(record, record + 64), 0, material);
    }
    record = addRecords(mdl, 212, qc.materialDirectories.size(), 4);
    for (const std::string& directory : qc.materialDirectories) {
        mdl.addName(0, std::exchange(record, record + 4), directory);
    }
    record = addRecords(mdl, 336, qc.includedModels.size(), 8);
    for (const source::QcIncludedModel& included : qc.includedModels) {
        mdl.addName(std::exchange(record, record + 8), 4, "models/" + included.path);
    }
}

void addMockHitboxes(ByteBuilder& mdl, const source::QcDescription& qc, const studio::StudioSkeleton& bones) {
    const std::vector<qc::QcCommand>& commands = qc.script.commands;
    const int set = addRecords(mdl, 172, 1, 12);
    mdl.addName(set, 0, "default");
    int record =
        mdl.addTable(set, 4, 8, static_cast<int>(std::ranges::count(commands, "$hbox", &qc::QcCommand::name)), 68);
    for (const qc::QcCommand& command : commands) {
        if (command.name == "$hbox") {
            mdl.set(record,
                    {studio::findBone(bones, command.tokens[2].text).value(), std::stoi(command.tokens[1].text)});
            for (int coordinate = 0; coordinate < 6; ++coordinate) {
                mdl.set(record + 8 + 4 * coordinate, {std::stof(command.tokens[3 + coordinate].text)});
            }
            record += 68;
        }
    }
}

/// Stores each bone as a 64-bit quaternion and three half-precision floats.
void addMockDelta(ByteBuilder& mdl, const std::string& name, const source::DeltaLayer& layer) {
    constexpr int trackBytes = 18;
    const int animation = addRecords(mdl, 180, 1, 100);
    mdl.addName(animation, 4, name);
    mdl.set(animation + 12, {0x04, 1});
    mdl.set(animation + 56, {mdl.allocate(0) - animation});
    for (size_t bone = 0; bone < layer.delta.size(); ++bone) {
        const Eigen::Quaterniond rotation(layer.delta[bone].linear());
        std::uint64_t packed = rotation.w() < 0 ? 1ULL << 63 : 0;
        const int track = mdl.allocate(trackBytes);
        for (int axis = 0; axis < 3; ++axis) {
            packed |= static_cast<std::uint64_t>((rotation.coeffs()[axis] + 1) * 1048575.5) << (21 * axis);
            mdl.set(track + 12 + 2 * axis, {Eigen::half(static_cast<float>(layer.delta[bone].translation()[axis]))});
        }
        mdl.set<std::uint8_t>(track, {static_cast<std::uint8_t>(bone), 0x31});
        mdl.set(track + 2, {static_cast<std::int16_t>(bone + 1 < layer.delta.size() ? trackBytes : 0)});
        mdl.set(track + 4, {packed});
    }
    const int sequence = addRecords(mdl, 188, 1, 212);
    mdl.addName(sequence, 4, name);
    mdl.set(sequence + 12, {0x04 | 0x08 | (layer.isPostMultiplied ? 0x10 : 0)});
    mdl.set(sequence + 72, {1});
    mdl.addTable(sequence, 68, 60, 1, 2);
}

}  // namespace

Result<std::map<std::string, std::string>> buildMockModel(const source::QcDescription& qc, ReadContext& context) {
    RT_TRY(const source::MeshSources sources, source::readMeshSources(qc, studio::StudioDetail::Full, context));
    RT_TRY(const source::BoneTable table,
           source::buildBoneTable(qc, sources, context, source::StaticCoreBones::Collapse));
    const studio::StudioModel model = source::assembleQcModel(qc, sources, table);
    ByteBuilder mdl{"IDST"};
    mdl.allocate(404);
    mdl.set(4, {48, mockChecksum});
    addMockBones(mdl, model);
    addMockNames(mdl, qc, model);
    addMockHitboxes(mdl, qc, model.bones);
    for (const source::ExistingTrick& trick : source::findExistingTricks(qc, context)) {
        RT_TRY(const source::DeltaLayer layer, source::compileDelta(qc, table, trick.sequence, context));
        addMockDelta(mdl, qc.clips[trick.sequence].name, layer);
    }
    mdl.set(76, {mdl.allocate(0)});
    ByteBuilder header;
    header.allocate(20);
    header.set(8, {mockChecksum, 0, mockChecksum});
    std::map<std::string, std::string> files{
        {".mdl", mdl.bytes}, {".vvd", header.bytes}, {".dx90.vtx", header.bytes}, {".sw.vtx", header.bytes}};
    for (const source::QcFileUse& use : qc.collisionFiles) {
        RT_TRY(const studio::StudioModel mesh,
               studio::readStudioFile(use.resolvedPath.value(), studio::StudioDetail::Skeleton, context));
        const std::vector names(std::from_range, mesh.bones | std::views::transform(&studio::StudioBone::name));
        files[".phy"] = buildPhy(names, mockChecksum);
    }
    return files;
}

}  // namespace rigtailor::test
