#include "core/source/port/InputFeatures.h"

#include "core/base/Text.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/formats/mdl/RecordReader.h"
#include "core/formats/qc/QcArguments.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/source/ModelConversion.h"
#include "core/source/SourceMaterials.h"
#include "core/source/compiler/QcAppearance.h"
#include "core/source/compiler/QcJiggleBones.h"
#include "core/source/game/FacePose.h"
#include "core/source/game/QcHelperBones.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

Result<mdl::ModelAppearance> readInputAppearance(const fs::path& file, FileFormat format, size_t lod,
                                                 ReadContext& context) {
    return format == FileFormat::Mdl ? mdl::readMdlAppearance(file, lod, context)
                                     : readQcAppearance(file, lod, context);
}

/// Keeps the default for a `name` that is only a placeholder or that a QC cannot quote.
void setSurfaceProperty(InputFeatures& features, const std::string& name) {
    if (!name.empty() && name != "default" && name == studio::toSmdBoneName(name)) {
        features.surfaceProperty = name;
    }
}

/// Reads the jiggle rules, the helper bones and the surface property.
Status readBoneProperties(const fs::path& file, FileFormat format, const studio::StudioSkeleton& bones,
                          InputFeatures& features, ReadContext& context) {
    if (format == FileFormat::Mdl) {
        RT_TRY(mdl::MdlFile compiled, mdl::readMdl(file, context));
        features.jiggleRules = std::move(compiled.jiggleRules);
        features.helpers = std::move(compiled.helperBones);
        constexpr int surfacePropertyOffset = 308;
        RT_TRY(const std::string bytes, context.files.read(file));
        setSurfaceProperty(features, mdl::RecordReader(bytes, file).readName(0, surfacePropertyOffset));
        return {};
    }
    RT_TRY(const QcDescription qc, readQc(file, context));
    for (const qc::QcCommand& command : qc.script.commands) {
        if (qc::QcArguments arguments(qc.script, command); command.name == "$surfaceprop" && !arguments.isAtEnd()) {
            setSurfaceProperty(features, std::string(arguments.take().text));
        }
    }
    features.jiggleRules = readQcJiggleRules(qc, bones, context.diagnostics);
    RT_TRY(const MeshSources sources, readMeshSources(qc, studio::StudioDetail::Skeleton, context));
    RT_TRY(const BoneTable table, buildBoneTable(qc, sources, context));
    GameModel game;
    game.rig.bones = bones;
    addQcHelperBones(game, qc, table, context);
    features.helpers = std::move(game.rig.helpers);
    return {};
}

/// Returns the factor by which the edits of `model` have scaled the file's `bones`. `indices` maps those to the model.
double measureEditScale(const studio::StudioSkeleton& bones, std::span<const BoneIndex> indices, const Model& model) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    double fileLength = 0;
    double modelLength = 0;
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (const BoneIndex parent = bones[bone].parent;
            parent != noBone && std::min(indices[bone], indices[parent]) != noBone) {
            fileLength += bones[bone].parentFromBone.translation().norm() * studio::metersPerSourceUnit;
            modelLength +=
                (modelFromBone[indices[bone]].translation() - modelFromBone[indices[parent]].translation()).norm();
        }
    }
    return fileLength > 0 ? modelLength / fileLength : 1;
}

/// Replaces the file's bone indices in `features`, and removes the entries whose bones an edit has renamed or deleted.
void remapFeatureBones(InputFeatures& features, const studio::StudioSkeleton& bones, std::span<const BoneIndex> indices,
                       PortReport& report) {
    std::vector<std::string> lostNames;
    const auto remap = [&](BoneIndex& bone) {
        if (bone != noBone && indices[bone] == noBone) {
            lostNames.push_back(bones[bone].name);
        }
        bone = bone == noBone ? noBone : indices[bone];
    };
    std::ranges::for_each(features.jiggleRules, [&](auto& rule) { remap(rule.bone); });
    std::ranges::for_each(features.eyeballs, remap, &mdl::Eyeball::bone);
    std::ranges::for_each(features.helpers, remap, &vrd::HelperBone::bone);
    std::ranges::for_each(features.helpers, remap, &vrd::HelperBone::control);
    std::erase_if(features.jiggleRules, [](const auto& rule) { return rule.bone == noBone; });
    std::erase_if(features.eyeballs, [](const auto& eyeball) { return eyeball.bone == noBone; });
    std::erase_if(features.helpers, [](const auto& helper) { return std::min(helper.bone, helper.control) == noBone; });
    addNamedEntry(report.dropped, lostNames, "jiggle, eyeball or helper rule", "on an edited bone");
}

/// Returns the index in `model` of each of the file's `materials`, which are added if `model` lacks them.
std::vector<int> mapInputMaterials(std::span<const std::string> materials, Model& model) {
    std::vector<int> indices;
    for (const std::string& name : materials) {
        const size_t position = indices.size();
        const bool isParallel = position < model.materials.size() && model.materials[position].name == name;
        const auto material = std::ranges::find(model.materials, name, &Material::name);
        indices.push_back(static_cast<int>(isParallel ? position : material - model.materials.begin()));
        if (material == model.materials.end()) {
            model.materials.push_back({name});
        }
    }
    return indices;
}

/// Loads the materials of `model` from `firstMaterial` on, which only other skins or levels use.
void loadAddedMaterials(Model& model, size_t firstMaterial, std::span<const std::string> materialDirectories,
                        const fs::path& file, ReadContext& context) {
    const auto materials = std::span(model.materials).subspan(firstMaterial);
    Model added{.meshes = {Mesh()}, .materials = {std::from_range, materials}, .textures = std::move(model.textures)};
    for (int index = 0; index < std::ssize(materials); ++index) {
        added.meshes.front().parts.push_back({.material = index});
    }
    loadSourceMaterials(added, materialDirectories, file, context);
    std::ranges::move(added.materials, materials.begin());
    model.textures = std::move(added.textures);
}

/// A controller becomes the linear blend from the rest shape to its shape at each end of its range.
void addControllerExpressions(const mdl::ModelAppearance& appearance, Model& model) {
    const std::vector<std::vector<float>> restWeights = computeFlexWeights(appearance, {});
    for (const mdl::FlexController& controller : appearance.flexRules.controllers) {
        const double restValue = mdl::getControllerValue(controller, {});
        for (const double value : {controller.max, controller.min}) {
            if (value == restValue || controller.name == "eyes_updown" || controller.name == "eyes_rightleft") {
                continue;
            }
            Expression expression{controller.name + (value == controller.max ? "" : "_negative"), true};
            const std::vector<std::vector<float>> weights = computeFlexWeights(appearance, {{controller.name, value}});
            for (int mesh = 0; mesh < std::min(std::ssize(weights), std::ssize(model.meshes)); ++mesh) {
                for (int morph = 0;
                     weights[mesh].size() == model.meshes[mesh].morphs.size() && morph < std::ssize(weights[mesh]);
                     ++morph) {
                    if (const float change = weights[mesh][morph] - restWeights[mesh][morph];
                        std::abs(change) > 1e-3F) {
                        expression.bindings.push_back({mesh, morph, change});
                    }
                }
            }
            model.expressions.push_back(std::move(expression));
        }
    }
}

void addLodMeshes(const studio::StudioModel& level, int levelNumber, size_t meshCount, Model& model) {
    const std::vector<int> materials = mapInputMaterials(level.materials, model);
    std::vector<Mesh> meshes = toModel(level, model.format).meshes;
    for (size_t index = 0; index < std::min(meshCount, meshes.size()); ++index) {
        Mesh& mesh = meshes[index];
        mesh.morphs.clear();
        mesh.isHidden = true;
        mesh.lodLevel = levelNumber;
        mesh.lodGroup = model.meshes[index].lodGroup = std::to_string(index);
        for (MeshPart& part : mesh.parts) {
            part.material = part.material < 0 ? -1 : materials[part.material];
        }
        model.meshes.push_back(std::move(mesh));
    }
}

/// The other levels are bound to the file's skeleton, so they are valid only if no edit has changed that.
bool hasFileSkeleton(const Model& model, const studio::StudioModel& file) {
    const Skeleton skeleton = toModel({.bones = file.bones, .isYUp = file.isYUp}, model.format).skeleton;
    return model.meshes.size() == file.meshes.size() &&
           std::ranges::equal(skeleton.bindPose, model.skeleton.bindPose, [](const Transform& a, const Transform& b) {
               return a.matrix().isApprox(b.matrix(), 1e-4F);
           });
}

}  // namespace

void InputFeatures::scaleLengths(double factor) {
    for (mdl::JiggleRule& rule : jiggleRules) {
        rule.length *= factor;
        for (mdl::JiggleRange& range : rule.baseRanges) {
            range.min *= factor;
            range.max *= factor;
        }
    }
    for (vrd::HelperBone& helper : helpers) {
        std::ranges::for_each(helper.triggers, [&](vrd::HelperTrigger& trigger) { trigger.position *= factor; });
    }
    for (mdl::Eyeball& eyeball : eyeballs) {
        eyeball.center *= factor;
        eyeball.radius *= factor;
        eyeball.irisSize *= factor;
    }
}

Result<InputFeatures> readInputFeatures(const fs::path& file, Model& model, PortReport& report, ReadContext& context) {
    InputFeatures features;
    if (file.empty() || (model.format != FileFormat::Qc && model.format != FileFormat::Mdl)) {
        return features;
    }
    Diagnostics repeatedDiagnostics;  // Loading the model has reported them.
    ReadContext quietContext{context.files, repeatedDiagnostics, {context.job.stop}};
    RT_TRY(const mdl::ModelAppearance appearance, readInputAppearance(file, model.format, 0, quietContext));
    const studio::StudioSkeleton& bones = appearance.model.bones;
    RT_CHECK(readBoneProperties(file, model.format, bones, features, quietContext));

    const size_t loadedMaterialCount = model.materials.size();
    const std::vector<int> materials = mapInputMaterials(appearance.model.materials, model);
    for (mdl::Eyeball eyeball : appearance.eyeballs) {
        eyeball.material = eyeball.material < 0 ? -1 : materials[eyeball.material];
        features.eyeballs.push_back(std::move(eyeball));
    }
    for (const std::vector<int>& skin : appearance.skins | std::views::drop(1)) {
        MaterialReplacements& replacements = features.skins.emplace_back();
        for (int index = 0; index < std::ssize(skin); ++index) {
            if (skin[index] != index) {
                replacements[materials[index]] = materials[skin[index]];
            }
        }
    }
    std::vector<BoneIndex> indices;
    for (const studio::StudioBone& bone : bones) {
        indices.push_back(model.skeleton.find(bone.name).value_or(noBone));
    }
    std::vector<std::string> boingNames;
    for (const mdl::JiggleRule& rule : features.jiggleRules | std::views::filter(&mdl::JiggleRule::isBoing)) {
        boingNames.push_back(bones[rule.bone].name);
    }
    addNamedEntry(report.dropped, boingNames, "is_boing block");
    remapFeatureBones(features, bones, indices, report);
    features.scaleLengths(measureEditScale(bones, indices, model));
    addControllerExpressions(appearance, model);
    report.dropped.emplace_back("The input's own hitboxes, collision model, IK chains, $includemodel, $bonemerge, "
                                "$keyvalues and shadow LOD. The port generates those that the game needs.");

    const size_t meshCount = model.meshes.size();
    const size_t levelCount = hasFileSkeleton(model, appearance.model) ? appearance.lodDistances.size() : 1;
    // A negative distance marks the shadow LOD, which is last.
    for (size_t level = 1; level < std::min<size_t>(levelCount, 8) && appearance.lodDistances[level] > 0; ++level) {
        RT_TRY(const mdl::ModelAppearance reduced, readInputAppearance(file, model.format, level, quietContext));
        addLodMeshes(reduced.model, static_cast<int>(level), meshCount, model);
        features.lodDistances.push_back(appearance.lodDistances[level]);
    }
    loadAddedMaterials(model, loadedMaterialCount, appearance.model.materialDirectories, file, context);
    if (levelCount < appearance.lodDistances.size()) {
        report.dropped.emplace_back("The input's levels of detail, because its skeleton is edited.");
    }
    return features;
}

}  // namespace rigtailor::source
