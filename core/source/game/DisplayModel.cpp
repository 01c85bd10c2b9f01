#include "core/source/game/DisplayModel.h"

#include "core/base/FileScope.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/formats/phy/PhyReader.h"
#include "core/source/ModelConversion.h"
#include "core/source/SourceMaterials.h"
#include "core/source/compiler/QcAppearance.h"
#include "core/source/game/BoneMerge.h"
#include "core/source/game/FacePose.h"
#include "core/source/game/MdlForGame.h"

namespace rigtailor::source {
namespace {

/// Returns the solids of the PHY file beside the model at `path`; none if there is no such file.
Result<std::vector<mdl::CollisionSolid>> readCompiledCollision(const fs::path& path,
                                                               const studio::StudioSkeleton& bones, FileSource& files) {
    const std::optional<fs::path> file = files.findFile(fs::path(path).replace_extension(".phy"));
    if (!file) {
        return {};
    }
    RT_CHECK(FileScope(path, files).checkFile(*file));
    RT_TRY(const std::string bytes, files.read(*file));
    RT_TRY(const phy::PhyFile physics, phy::parsePhy(bytes, *file));
    std::vector<mdl::CollisionSolid> solids;
    for (const phy::PhySolid& stored : physics.solids) {
        // The single solid of a rigid model is not named after a bone.
        mdl::CollisionSolid& solid = solids.emplace_back(studio::findBone(bones, stored.name).value_or(0));
        for (const phy::PhyHull& hull : stored.hulls) {
            for (const std::uint32_t vertex : hull.indices) {
                solid.corners.push_back(hull.positions[vertex]);
            }
        }
    }
    for (const phy::PhyJoint& joint : physics.joints) {
        solids.at(joint.childSolid).jointLimits = Eigen::AlignedBox3d(joint.minDegrees, joint.maxDegrees);
    }
    return solids;
}

Result<mdl::ModelAppearance> readCompiledAppearance(const fs::path& path, size_t lod, ReadContext& context) {
    RT_TRY(mdl::ModelAppearance appearance, mdl::readMdlAppearance(path, lod, context));
    const studio::StudioSkeleton& bones = appearance.model.bones;
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(bones);
    const Vector3d facing = inferRootRotation(bones).row(0);
    for (mdl::Eyeball& eyeball : appearance.eyeballs) {
        eyeball.forward *= facing.dot(modelFromBone[eyeball.bone].linear() * eyeball.forward) < 0 ? -1 : 1;
    }
    if (auto solids = readCompiledCollision(path, bones, context.files)) {
        appearance.collisionSolids = *std::move(solids);
    } else {
        context.diagnostics.push_back(makeWarning(solids.error().code, solids.error().location,
                                                  "The preview omits the collision model. {}", solids.error().message));
    }
    return appearance;
}

Model buildCollisionModel(const mdl::ModelAppearance& appearance) {
    studio::StudioModel geometry{.bones = appearance.model.bones, .isYUp = appearance.model.isYUp};
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(geometry.bones);
    for (const mdl::CollisionSolid& solid : appearance.collisionSolids) {
        studio::StudioMesh& mesh = geometry.meshes.emplace_back(geometry.bones[solid.bone].name);
        for (const Vector3f& corner : solid.corners) {
            mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
            mesh.positions.emplace_back(modelFromBone[solid.bone].cast<float>() * corner);
            mesh.influences.push_back({solid.bone, 1});
            mesh.influenceStarts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
        }
        mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size())}};
    }
    return toModel(geometry, FileFormat::None);
}

}  // namespace

Result<DisplayModel> loadDisplayModel(const fs::path& path, bool isCompiled, const DisplayVariant& variant,
                                      ReadContext& context) {
    RT_TRY(mdl::ModelAppearance appearance,
           (isCompiled ? readCompiledAppearance : readQcAppearance)(path, variant.lod, context));
    const auto skin = variant.skin < appearance.skins.size() ? appearance.skins[variant.skin] : std::vector<int>();
    Model model = toModel(appearance.model, isCompiled ? FileFormat::Mdl : FileFormat::Qc);
    for (Mesh& mesh : model.meshes) {
        for (MeshPart& part : mesh.parts) {
            part.material = skin.empty() || part.material < 0 ? part.material : skin[part.material];
        }
    }
    loadSourceMaterials(model, appearance.model.materialDirectories, path, context);
    Irises irises(appearance, skin, path, context);
    auto collision = std::make_shared<const Model>(buildCollisionModel(appearance));
    appearance.model.meshes.clear();
    return DisplayModel{std::move(appearance), std::make_shared<const Model>(std::move(model)), std::move(irises),
                        std::move(collision)};
}

Model buildExportModel(const DisplayModel& display, const mdl::FlexValues& values) {
    const std::vector<std::vector<float>> weights = computeFlexWeights(display.appearance, values);
    const auto setDefaultWeights = [&](Mesh& mesh, size_t source) {
        for (auto&& [morph, weight] : std::views::zip(mesh.morphs, weights[source])) {
            morph.defaultWeight = weight;
        }
    };
    Model model = *display.model;
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        setDefaultWeights(model.meshes[mesh], mesh);
    }
    Model irises = display.irises.buildModel(display.appearance.flexRules, values);
    const std::vector<int>& sources = display.irises.sourceMeshes();
    for (size_t iris = 0; iris < sources.size(); ++iris) {
        setDefaultWeights(irises.meshes[iris], sources[iris]);
        for (Submodel& submodel : model.bodyGroups | std::views::transform(&BodyGroup::submodels) | std::views::join) {
            if (std::ranges::contains(submodel.meshes, sources[iris])) {
                submodel.meshes.push_back(static_cast<int>(model.meshes.size() + iris));
            }
        }
    }
    appendMergedMeshes(model, irises);
    return model;
}

}  // namespace rigtailor::source
