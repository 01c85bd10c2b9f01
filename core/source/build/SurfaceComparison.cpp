#include "core/base/Archive.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/phy/PhyReader.h"
#include "core/formats/studio/StudioFile.h"
#include "core/source/build/CompiledFiles.h"
#include "core/source/build/ModelComparison.h"

namespace rigtailor::source {
namespace {

std::string toComparedPath(std::string_view path) {
    return toLowerCase(normalizeEntryPath(path));
}

/// Compilers differ in whether they keep a material's directory, and in how many extensions they remove.
std::string toComparedMaterial(std::string_view name) {
    const std::string path = toComparedPath(name);
    const std::string fileName = path.substr(path.rfind('/') + 1);
    return fileName.substr(0, fileName.find('.'));
}

std::string formatComparedNames(const std::ranges::input_range auto& names) {
    return std::ranges::empty(names) ? "none" : joinText(names, ", ");
}

void compareIncludedModels(ModelComparison& comparison) {
    std::vector<std::string> predicted;
    predicted.reserve(comparison.qc.includedModels.size());
    for (const QcIncludedModel& model : comparison.qc.includedModels) {
        predicted.push_back(toComparedPath("models/" + model.path));
    }
    const std::vector compiled(std::from_range,
                               comparison.compiled.includedModels | std::views::transform(toComparedPath));
    if (predicted != compiled) {
        comparison.addDifference("include", comparison.findCommandLocation("$includemodel"), "The included models",
                                 formatComparedNames(predicted), formatComparedNames(compiled));
    }
}

struct PredictedMaterials {
    std::set<std::string> required;
    std::set<std::string> optional{"null"};  ///< Unused by the main meshes, so that a compiler may remove them.
};

/// Adds the rows of `$texturegroup`. A column is required if a mesh uses its material in the first row.
void addSkinMaterials(const qc::QcCommand& command, PredictedMaterials& materials) {
    std::vector<bool> isColumnUsed;
    size_t column = 0;
    int depth = 0;
    for (const qc::QcToken& token : command.tokens) {
        if (token.isBrace('{') || token.isBrace('}')) {
            depth += token.isBrace('{') ? 1 : -1;
            column = 0;
        } else if (depth == 2) {
            const std::string name = toComparedMaterial(token.text);
            if (column == isColumnUsed.size()) {
                isColumnUsed.push_back(materials.required.contains(name));
            }
            (isColumnUsed[column++] ? materials.required : materials.optional).insert(name);
        }
    }
}

PredictedMaterials predictMaterials(ModelComparison& comparison) {
    PredictedMaterials materials;
    materials.required.insert_range(comparison.predicted.materials | std::views::transform(toComparedMaterial));
    materials.required.erase("null");
    std::set<fs::path> otherMeshes;
    for (const auto* uses : {&comparison.qc.lodFiles, &comparison.qc.collisionFiles}) {
        for (const QcFileUse& use : *uses) {
            otherMeshes.insert(use.resolvedPath.value_or(use.requestedPath));
        }
    }
    for (const fs::path& path : otherMeshes) {
        if (const auto model = studio::readStudioFile(path, studio::StudioDetail::Full, comparison.context)) {
            materials.optional.insert_range(model->materials | std::views::transform(toComparedMaterial));
        }
    }
    const std::vector<qc::QcCommand>& commands = comparison.qc.script.commands;
    for (const qc::QcCommand& command : commands) {
        if (command.name == "$texturegroup") {
            addSkinMaterials(command, materials);
        } else if (command.name == "$lod" || command.name == "$shadowlod" || command.name == "$model") {
            // `replacematerial` and `eyeball` name materials.
            for (const qc::QcToken& token : command.tokens) {
                materials.optional.insert(toComparedMaterial(token.text));
            }
        }
    }
    for (const qc::QcCommand& command : commands) {
        if (command.name == "$renamematerial" && command.tokens.size() > 2) {
            const bool isRequired = materials.required.erase(toComparedMaterial(command.tokens[1].text)) > 0;
            (isRequired ? materials.required : materials.optional).insert(toComparedMaterial(command.tokens[2].text));
        }
    }
    return materials;
}

void compareMaterials(ModelComparison& comparison) {
    const studio::StudioModel& model = comparison.compiled.model;
    const PredictedMaterials predicted = predictMaterials(comparison);
    const std::set compiled(std::from_range, model.materials | std::views::transform(toComparedMaterial));
    const SourceLocation location = comparison.findCommandLocation("$cdmaterials");
    for (const std::string& name : predicted.required) {
        if (!compiled.contains(name)) {
            comparison.addDifference("material", location, std::format("The material '{}'", name), "present",
                                     "missing");
        }
    }
    for (const std::string& name : compiled) {
        if (!predicted.required.contains(name) && !predicted.optional.contains(name)) {
            comparison.addDifference("material", location, std::format("The material '{}'", name), "missing",
                                     "present");
        }
    }
    const std::set directories(std::from_range, model.materialDirectories | std::views::transform(toComparedPath));
    for (const std::string& directory : comparison.qc.materialDirectories) {
        if (!directories.contains(toComparedPath(directory)) && !compiled.empty()) {
            comparison.addDifference("material", location, "The material directory", toComparedPath(directory),
                                     formatComparedNames(directories));
        }
    }
}

Eigen::AlignedBox3d computeStudioBounds(const studio::StudioModel& model) {
    Eigen::AlignedBox3d bounds;
    for (const studio::StudioMesh& mesh : model.meshes) {
        for (const std::uint32_t vertex : mesh.indices) {
            bounds.extend(mesh.positions[vertex].cast<double>());
        }
    }
    return bounds;
}

/// Returns the lower-case names of the bones that get a solid: those with weights, after `$jointmerge` and
/// `$jointskip`.
std::set<std::string> predictSolidBones(const ModelComparison& comparison, const studio::StudioModel& mesh,
                                        const qc::QcCommand& command) {
    std::set<BoneIndex> weightedBones;
    for (const studio::StudioMesh& part : mesh.meshes) {
        for (size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
            for (const BoneWeight& influence : compileWeights(part.getInfluences(vertex))) {
                weightedBones.insert(influence.weight > 0 ? influence.bone : noBone);
            }
        }
    }
    const auto resolveName = [&](const std::string& name) { return toLowerCase(comparison.qc.resolveBoneName(name)); };
    std::set<std::string> names;
    for (BoneIndex bone : weightedBones) {
        // The weights of a collapsed bone move to its nearest remaining ancestor.
        while (bone != noBone && !studio::findBone(comparison.table.bones, resolveName(mesh.bones[bone].name))) {
            bone = mesh.bones[bone].parent;
        }
        if (bone != noBone) {
            names.insert(resolveName(mesh.bones[bone].name));
        }
    }
    std::set<std::string> mergedBones;
    const std::vector<qc::QcToken>& tokens = command.tokens;
    for (size_t index = 0; index + 2 < tokens.size(); ++index) {
        if (tokens[index].matches("$jointskip")) {
            mergedBones.insert(resolveName(tokens[index + 1].text));
        } else if (tokens[index].matches("$jointmerge")) {
            const std::string child = resolveName(tokens[index + 2].text);
            mergedBones.insert(child);
            if (names.contains(child)) {
                names.insert(resolveName(tokens[index + 1].text));
            }
        }
    }
    std::erase_if(names, [&](const std::string& name) { return mergedBones.contains(name); });
    return names;
}

void compareRagdollSolids(ModelComparison& comparison, const qc::QcCommand& command, const phy::PhyFile& compiled) {
    const QcFileUse& use = comparison.qc.collisionFiles.back();
    const Result<studio::StudioModel> mesh = studio::readStudioFile(use.resolvedPath.value_or(use.requestedPath),
                                                                    studio::StudioDetail::Full, comparison.context);
    if (!mesh) {
        comparison.addUnchecked("the collision solids", mesh.error());
        return;
    }
    const std::set<std::string> predicted = predictSolidBones(comparison, *mesh, command);
    if (predicted.size() == compiled.solids.size()) {
        return;
    }
    std::set<std::string> compiledNames;
    for (const phy::PhySolid& solid : compiled.solids) {
        compiledNames.insert(toLowerCase(comparison.qc.resolveBoneName(solid.name)));
    }
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(predicted, compiledNames, std::back_inserter(differing));
    comparison.addDifference("solids", use.location,
                             std::format("The collision solids differ in {}", formatList(differing)),
                             formatCount(predicted.size(), "solid"), formatCount(compiled.solids.size(), "solid"),
                             differing.size() == 1 ? differing.front() : "");
}

}  // namespace

void compareSurfaces(ModelComparison& comparison) {
    compareIncludedModels(comparison);
    if (!comparison.sources.missing.empty()) {
        return;
    }
    compareMaterials(comparison);
    // The compiler welds vertices, so their count is not predictable. It rotates the vertices of a static prop.
    if (!comparison.predicted.meshes.empty() && !comparison.compiled.model.meshes.empty() &&
        !comparison.qc.isStaticProp) {
        comparison.compareBoxes("bounds", {comparison.qc.script.path()}, "The bounds of the meshes",
                                computeStudioBounds(comparison.predicted),
                                computeStudioBounds(comparison.compiled.model), verifiedDeltaTolerance);
    }
}

void compareCollisionModels(ModelComparison& comparison, const fs::path& mdlPath) {
    FileSource& files = comparison.context.files;
    const std::optional<fs::path> path = files.findFile(fs::path(mdlPath).replace_extension(".phy"));
    if (!path) {
        return;
    }
    const SourceLocation qcLocation{comparison.qc.script.path()};
    if (!hasCollisionModel(comparison.qc)) {
        comparison.addDifference("solids", qcLocation, "The collision model", "missing", "present");
        return;
    }
    const Result<phy::PhyFile> compiled =
        files.read(*path).and_then([&](const std::string& bytes) { return phy::parsePhy(bytes, *path); });
    const std::vector<qc::QcCommand>& commands = comparison.qc.script.commands;
    const auto ragdoll = std::ranges::find(commands, "$collisionjoints", &qc::QcCommand::name);
    if (!compiled) {
        comparison.differences.push_back(makeError("verify.solids", qcLocation, compiled.error().message));
    } else if (ragdoll != commands.end()) {
        compareRagdollSolids(comparison, *ragdoll, *compiled);
    } else if (compiled->solids.size() != 1) {
        comparison.addDifference("solids", comparison.qc.collisionFiles.back().location, "The collision model",
                                 "1 solid", formatCount(compiled->solids.size(), "solid"));
    }
}

}  // namespace rigtailor::source
