#include "core/source/compiler/QcCollision.h"

#include "core/base/Text.h"
#include "core/formats/qc/QcArguments.h"
#include "core/source/compiler/QcModel.h"

namespace rigtailor::source {
namespace {

using SolidsByBone = std::map<BoneIndex, mdl::CollisionSolid>;

/// Parses `bone axis type min max`.
Status readJointConstraint(SolidsByBone& solids, const QcDescription& qc, const BoneTable& table,
                           qc::QcArguments& arguments) {
    RT_TRY(const std::string bone, arguments.readName("a bone's name"));
    RT_TRY(const std::string axisName, arguments.readName("x, y or z"));
    RT_TRY(const std::string type, arguments.readName("free, limit or fixed"));
    RT_TRY(const double first, arguments.readNumber("the minimum angle"));
    RT_TRY(const double second, arguments.readNumber("the maximum angle"));
    const auto solid = solids.find(studio::findBone(table.bones, qc.resolveBoneName(bone)).value_or(noBone));
    const size_t axis = std::string_view("xyz").find(toLowerCase(axisName));
    if (solid == solids.end() || axis > 2) {
        return {};
    }
    auto limits = solid->second.jointLimits.value_or(Eigen::AlignedBox3d(Vector3d(0, 0, 0)));
    const double extent = equalsIgnoringCase(type, "free") ? 360 : 0;
    const bool isLimited = equalsIgnoringCase(type, "limit");
    limits.min()[static_cast<int>(axis)] = isLimited ? std::min(first, second) : -extent;
    limits.max()[static_cast<int>(axis)] = isLimited ? std::max(first, second) : extent;
    solid->second.jointLimits = limits;
    return {};
}

void addCollisionTriangles(SolidsByBone& solids, const studio::StudioMesh& mesh,
                           std::span<const Isometry3d> modelFromBone) {
    for (const auto triangle : mesh.indices | std::views::chunk(3)) {
        const BoneIndex bone = std::ranges::max(mesh.getInfluences(triangle.front()), {}, &BoneWeight::weight).bone;
        const Eigen::Isometry3f boneFromModel = modelFromBone[bone].inverse().cast<float>();
        mdl::CollisionSolid& solid = solids.try_emplace(bone, bone).first->second;
        for (const std::uint32_t vertex : triangle) {
            solid.corners.push_back(boneFromModel * mesh.positions[vertex]);
        }
    }
}

}  // namespace

Result<std::vector<mdl::CollisionSolid>> readQcCollision(const QcDescription& qc, const BoneTable& table,
                                                         ReadContext& context) {
    if (qc.collisionFiles.empty()) {
        return {};
    }
    const QcDescription collision{.bodyGroups = {{"collision", {QcMesh{qc.collisionFiles.back()}}}},
                                  .newBoneNames = qc.newBoneNames};
    RT_TRY(const MeshSources sources, readMeshSources(collision, studio::StudioDetail::Full, context));
    SolidsByBone solids;
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(table.bones);
    for (const MeshSource& source : sources.loaded) {
        for (const studio::StudioMesh& mesh : reposeSourceMeshes(source, table)) {
            addCollisionTriangles(solids, mesh, modelFromBone);
        }
    }
    for (const qc::QcCommand& command : qc.script.commands) {
        qc::QcArguments arguments(qc.script, command);
        while ((command.name == "$collisionjoints" || command.name == "$collisionmodel") && !arguments.isAtEnd()) {
            if (arguments.take().matches("$jointconstrain")) {
                RT_CHECK(readJointConstraint(solids, qc, table, arguments));
            }
        }
    }
    return solids | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

}  // namespace rigtailor::source
