#include "core/source/port/PortCharacter.h"

#include "core/base/Numbers.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/model/SurfaceBaking.h"
#include "core/source/port/JiggleLimits.h"
#include "core/source/port/MeshLods.h"
#include "core/source/port/PortLosses.h"
#include "core/source/port/VertexColors.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

void checkHullHeight(double height, Diagnostics& diagnostics) {
    if (!isNearHullHeight(height)) {
        diagnostics.push_back(
            makeWarning("port.height", {},
                        "The model is {:.1f} units tall, but every player has a hull of 72 and sees from 64, and the "
                        "animations are made for that size. Choose a height near 72 unless you mean this.",
                        height));
    }
}

/// Checks the leg length of `skeleton`: the trick cannot scale the stock hip translation of the crouch animation.
void checkLegLength(const PortSkeleton& skeleton, Diagnostics& diagnostics) {
    constexpr double minHipHeight = 18;
    if (const double hips = skeleton.getJointPosition(skeleton.findCoreBone("L_Thigh")).z(); hips < minHipHeight) {
        diagnostics.push_back(
            makeWarning("port.short-legs", {},
                        "The hips are only {:.1f} units high, but a crouch lowers them as far as the stock "
                        "character's, so the model may sink into the floor. Choose a greater height, or raise it with "
                        "the preview's height offset, then Generate and Patch QC.",
                        hips));
    }
}

class CharacterConverter {
public:
    CharacterConverter(Model model, const humanoid::HumanoidMap& map, const PortOptions& options, PortReport& report,
                       ReadContext& context)
        : m_model(std::move(model)), m_map(map), m_options(options), m_settings(options.settings), m_report(report),
          m_context(context) {}

    Result<PortCharacter> convert(const AddonNames& names) && {
        RT_CHECK(m_context.job.reportProgress(0, "Meshes"));
        RT_CHECK(prepareModel());
        RT_CHECK(convertBody());
        RT_CHECK(m_context.job.reportProgress(0.05, "Flexes"));
        const size_t eyeControllerCount = m_features.eyeballs.empty() ? 0 : 2;
        m_character.flexes =
            selectFlexes({m_model, m_map, m_morphGroups, m_layout.permanentMeshes,
                          maxFlexControllers - eyeControllerCount, !m_settings.omitsFlexes.value_or(false)},
                         m_body, m_report);
        RT_CHECK(m_context.job.reportProgress(0.1, "Skeleton"));
        convertSkeleton();
        RT_CHECK(convertSurfaces(names));
        if (!m_settings.omitsLods.value_or(false)) {
            RT_CHECK(m_context.job.reportProgress(0.95, "Levels of detail"));
            RT_CHECK(addSimplifiedLods(m_character.meshes, m_character.rig.skeleton, m_character.height, m_report));
        }
        addAttachments();
        return std::move(m_character);
    }

private:
    /// Reduces the model to what an SMD can express: one UV set, vertex normals and no vertex colors.
    Status prepareModel() {
        reportLosses(m_model, m_report);
        RT_TRY(m_features, readInputFeatures(m_options.inputFile, m_model, m_report, m_context));
        m_morphGroups = listMorphGroups(m_model, m_settings.morphs);
        if (isSourceFormat(m_model.format)) {
            removeBoundMorphs(m_morphGroups);
        }
        m_character.surfaceProperty = m_features.surfaceProperty;
        bakeMorphGroups(m_model, m_morphGroups);
        if (needsSurfaceBaking(m_model)) {
            std::vector<Material> materials = m_model.materials;  // The material conversion needs their UV mappings.
            m_model = bakeSurfaces(std::move(m_model));
            m_model.materials = std::move(materials);
        }
        if (std::optional<Model> baked = bakeVertexColors(m_model)) {
            m_model = *std::move(baked);
            m_report.generated.emplace_back("A palette texture from the vertex colors, with one color per triangle.");
        }
        return {};
    }

    Status convertBody() {
        RT_TRY(const CanonicalPose canonical, computeCanonicalPose(m_model, m_map));
        const double height = m_options.height.value_or(getDefaultPortHeight(canonical.heightInUnits));
        if (!m_options.height && height != canonical.heightInUnits) {
            m_context.diagnostics.push_back(makeInfo("port.height-normalized", {},
                                                     describeHeightNormalization(canonical.heightInUnits) +
                                                         " To use another height, set it (--height UNITS)."));
        }
        checkHullHeight(height, m_context.diagnostics);
        m_character.height = height;
        m_features.scaleLengths(height / canonical.heightInUnits);
        m_layout = planBodyLayout(m_model, m_map, canonical, m_settings.meshes, m_report);
        if (m_settings.omitsLods.value_or(false)) {
            std::ranges::for_each(m_layout.lodMeshes, [](auto& levels) { levels.clear(); });
        }
        if (m_layout.listVisibleMeshes().empty()) {
            return makeError("port.no-mesh", {},
                             "Every mesh is hidden or left out. Make at least one visible by default.");
        }
        m_character.meshEntries = m_layout.entries;
        RT_TRY(m_body,
               makeSourceBody(m_model, canonical, height, m_layout.computeMeshUse(), m_map[humanoid::Role::Hips]));
        return {};
    }

    studio::StudioSkeleton selectStockSkeleton() {
        if (m_options.survivor) {
            return m_options.survivor->buildRequiredSkeleton();
        }
        const auto loadSkeleton = [](const PlayerAnimations& set) {
            return loadStockSkeleton(*findStockSet(set.referenceId));
        };
        m_character.animations = m_options.animations;
        if (m_settings.reference == bestFitReferenceId) {
            m_character.animations = std::ranges::min(playerAnimations, {}, [&](const PlayerAnimations& set) {
                return computeSkeletonMismatch(m_map, m_body, loadSkeleton(set));
            });
        }
        return loadSkeleton(m_character.animations);
    }

    void convertSkeleton() {
        const studio::StudioSkeleton stock = selectStockSkeleton();
        const size_t boneLimit = std::min(m_options.boneLimit, m_options.survivor ? maxSurvivorBones : maxPortBones);
        m_character.rig =
            buildPortRig({m_model, m_map, m_features, stock, boneLimit, !m_settings.omitsJiggleBones.value_or(false)},
                         m_body, m_report, m_context.diagnostics);
        PortSkeleton& skeleton = m_character.rig.skeleton;
        checkLegLength(skeleton, m_context.diagnostics);
        const std::vector<BoneIndex> helperBones(std::from_range, m_character.rig.helpers |
                                                                      std::views::transform(&vrd::HelperBone::bone));
        m_character.jiggle = selectJiggleBones(
            {m_model, m_map, m_body, m_features.jiggleRules, helperBones, m_settings}, skeleton, m_report);
        const MeshList visible = selectMeshes(m_body.meshes, m_layout.listVisibleMeshes());
        m_character.ragdoll = fitRagdollParts(skeleton, visible, m_character.height);
        fitJiggleLimits(m_character.jiggle.bones, skeleton, m_character.ragdoll);
        m_character.hitboxes = fitHitboxes(listHitboxes(), skeleton, visible, m_character.height);
        m_report.generated.emplace_back("Hitboxes, attachments and a ragdoll, fitted to the mesh.");
    }

    /// Returns the hitboxes without their boxes: the first set of the stock survivor, or else one per ragdoll part.
    std::vector<PortHitbox> listHitboxes() {
        std::vector<PortHitbox> hitboxes;
        if (m_options.survivor && !m_options.survivor->model.hitboxes.empty()) {
            const mdl::MdlFile& stock = m_options.survivor->model;
            const studio::StudioSkeleton bones = m_character.rig.skeleton.toStudioSkeleton();
            m_character.hitboxSet = stock.hitboxes.front().set;
            for (const mdl::MdlHitbox& hitbox : stock.hitboxes) {
                const std::optional<BoneIndex> bone = studio::findBone(bones, stock.model.bones[hitbox.bone].name);
                if (bone && hitbox.set == m_character.hitboxSet) {
                    hitboxes.push_back({*bone, hitbox.group});
                }
            }
            return hitboxes;
        }
        m_character.hitboxSet = "default";
        for (const RagdollPart& part : m_character.ragdoll) {
            hitboxes.push_back({part.bone, static_cast<int>(part.group)});
        }
        return hitboxes;
    }

    Status convertSurfaces(const AddonNames& names) {
        const std::vector<int> eyeMaterials(std::from_range,
                                            m_features.eyeballs | std::views::transform(&mdl::Eyeball::material));
        m_character.meshes =
            packPortMeshes(m_body.meshes, m_layout, names.stem, eyeMaterials, m_features.lodDistances, m_report);
        ReadContext context{m_context.files, m_context.diagnostics, m_context.job.createSubrange(0.15, 0.95)};
        RT_TRY(m_character.materials,
               convertPortMaterials({m_model, m_settings, m_options.directory, names.getMaterialDirectory(),
                                     m_features.skins, eyeMaterials, m_options.textureEncoding},
                                    m_character.meshes.files, m_report, context));
        std::vector<std::string> lostNames;
        for (const mdl::Eyeball& eyeball : m_features.eyeballs) {
            if (!addEyeball(eyeball)) {
                lostNames.push_back(eyeball.name);
            }
        }
        addNamedEntry(m_report.dropped, lostNames, "eyeball", "whose material is on no permanent mesh");
        return {};
    }

    /// Returns false if no `$model` has the material of `eyeball`.
    bool addEyeball(const mdl::Eyeball& eyeball) {
        const PortMaterials& materials = m_character.materials;
        const auto material = materials.indicesByInputMaterial.find(eyeball.material);
        if (material == materials.indicesByInputMaterial.end()) {
            return false;
        }
        for (const BodyGroup& part : m_character.meshes.bodyParts) {
            const int file = part.submodels.size() == 1 ? part.submodels.front().meshes.front() : -1;
            if (file >= 0 &&
                std::ranges::contains(m_character.meshes.files[file].parts, material->second, &MeshPart::material)) {
                const PortSkeleton& skeleton = m_character.rig.skeleton;
                m_character.eyeballs.push_back({eyeball.name.empty()
                                                    ? std::format("eye{}", m_character.eyeballs.size() + 1)
                                                    : studio::toSmdBoneName(eyeball.name),
                                                skeleton.bones[std::max(skeleton.boneRemap[eyeball.bone], 0)].name,
                                                m_body.modelFromBone[eyeball.bone] * eyeball.center, 2 * eyeball.radius,
                                                toDegrees(std::atan(eyeball.outwardSlope)), eyeball.irisSize,
                                                materials.materials[material->second].name, file});
                return true;
            }
        }
        return false;
    }

    void addAttachments() {
        const std::vector<Vector3d> eyeCenters(std::from_range,
                                               m_character.eyeballs | std::views::transform(&PortEyeball::center));
        m_character.landmarks =
            findBodyLandmarks(m_map, m_body, m_character.ragdoll, eyeCenters, m_character.flexes.mouthPosition);
        m_character.attachments =
            createGameAttachments(m_character.rig.skeleton, m_character.landmarks,
                                  m_options.survivor ? &m_options.survivor->model.model : nullptr);
        addInputAttachments(m_character.attachments, m_model, m_body, m_character.rig.skeleton);
    }

    Model m_model;
    const humanoid::HumanoidMap& m_map;
    const PortOptions& m_options;
    const PortSettings& m_settings;
    PortReport& m_report;
    ReadContext& m_context;
    InputFeatures m_features;
    std::vector<MorphGroup> m_morphGroups;
    BodyLayout m_layout;
    SourceBody m_body;
    PortCharacter m_character;
};

}  // namespace

Result<PortCharacter> convertCharacter(Model model, const humanoid::HumanoidMap& map, const PortOptions& options,
                                       const AddonNames& names, PortReport& report, ReadContext& context) {
    return CharacterConverter(std::move(model), map, options, report, context).convert(names);
}

}  // namespace rigtailor::source
