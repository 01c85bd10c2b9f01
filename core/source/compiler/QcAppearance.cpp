#include "core/source/compiler/QcAppearance.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFlexes.h"
#include "core/source/compiler/QcCollision.h"
#include "core/source/compiler/QcFlexRules.h"
#include "core/source/compiler/QcFlexes.h"
#include "core/source/compiler/QcInterpreter.h"
#include "core/source/compiler/QcLods.h"
#include "core/source/compiler/QcMaterials.h"
#include "core/source/compiler/QcModel.h"

namespace rigtailor::source {
namespace {

/// Adds the data of the `$model` commands to an appearance that was assembled from `sources`.
struct QcFaceReader {
    const QcDescription& qc;
    const BoneTable& table;
    MeshSources& sources;
    mdl::ModelAppearance& appearance;

    void addFlexStages(const VtaFlexLines& vtaLines) const {
        const bool derivesDmxRules = std::ranges::none_of(qc.script.commands, [](const qc::QcCommand& command) {
            return std::ranges::any_of(command.tokens,
                                       [](const qc::QcToken& token) { return token.matches("noautodmxrules"); });
        });
        for (const MeshSource& source : sources.loaded) {
            for (const studio::StudioMesh& mesh : source.model.meshes) {
                const auto found = vtaLines.find(&mesh);
                const auto lines = found == vtaLines.end() ? std::span<const QcFlexLine>() : found->second;
                const auto dmxFlexes = std::span(mesh.flexes).first(mesh.flexes.size() - lines.size());
                std::vector<mdl::FlexStage>& stages = appearance.flexStages.emplace_back();
                for (const studio::StudioFlex& flex : dmxFlexes) {
                    stages.push_back({appearance.flexRules.findOrAddFlex(flex.name)});
                }
                for (const QcFlexLine& line : lines) {
                    stages.push_back({appearance.flexRules.findOrAddFlex(line.name), line.ramp});
                }
                addDmxFlexRules(appearance.flexRules, dmxFlexes.first(derivesDmxRules ? dmxFlexes.size() : 0));
            }
        }
    }

    /// Returns the indices that the meshes of `source` have in the model.
    std::vector<int> listMeshes(const MeshSource& source) const {
        int first = 0;
        for (const MeshSource& earlier : std::span(sources.loaded).first(&source - sources.loaded.data())) {
            first += static_cast<int>(earlier.model.meshes.size());
        }
        return std::views::iota(first, first + static_cast<int>(source.model.meshes.size())) |
               std::ranges::to<std::vector>();
    }

    /// Parses `name bone x y z material diameter angle unused irisSize`.
    Status addEyeball(const MeshSource& source, qc::QcArguments& arguments) const {
        mdl::Eyeball eyeball{.meshes = listMeshes(source)};
        RT_TRY(eyeball.name, arguments.readName("a name"));
        RT_TRY(const std::string boneName, arguments.readName("a bone's name"));
        RT_TRY(const Vector3d center, parseVector(arguments, "x, y and z"));
        RT_TRY(const std::string material, arguments.readName("a material"));
        RT_TRY(const double diameter, arguments.readNumber("a diameter"));
        RT_TRY(const double degrees, arguments.readNumber("an angle"));
        RT_CHECK(arguments.readName("an iris material"));
        RT_TRY(eyeball.irisSize, parseScale(arguments));
        const auto sourceBone = studio::findBone(source.model.bones, qc.resolveBoneName(boneName));
        const auto bone = studio::findBone(table.bones, qc.resolveBoneName(boneName));
        if (!sourceBone || !bone) {
            return makeError("qc.unread-appearance", arguments.location(),
                             "The mesh has no bone '{}'. Correct the name.", boneName);
        }
        const Isometry3d boneFromSource =
            (studio::toModelSpace(source.model.bones)[*sourceBone] * table.fixups[*bone]).inverse();
        const Matrix3d boneFromGame = boneFromSource.linear() * qc.getFinalState().getRootRotation().transpose();
        eyeball.bone = *bone;
        eyeball.center = boneFromSource * center;
        eyeball.up = boneFromGame.col(2);
        eyeball.forward = boneFromGame.col(0);
        eyeball.radius = diameter / 2;
        eyeball.outwardSlope = std::tan(toRadians(degrees));
        eyeball.material = findQcMaterial(appearance.model.materials, material);
        appearance.eyeballs.push_back(std::move(eyeball));
        return {};
    }

    void addEyelid(const QcEyelid& definition, std::span<mdl::Eyeball> eyeballs) const {
        mdl::Eyelid eyelid{appearance.flexRules.findOrAddFlex(definition.name), {}, definition.heights};
        for (auto&& [flex, role] : std::views::zip(eyelid.controlFlexes, eyelidRoles)) {
            flex = appearance.flexRules.findOrAddFlex(std::format("{}_{}", definition.name, role));
        }
        for (mdl::Eyeball& eyeball : eyeballs) {
            if (definition.eyeball.empty() || equalsIgnoringCase(definition.eyeball, eyeball.name)) {
                eyeball.eyelids.push_back(eyelid);
            }
        }
    }

    Status addModelCommand(const qc::QcCommand& command, const MeshSource& source, Diagnostics& diagnostics) const {
        const size_t firstEyeball = appearance.eyeballs.size();
        Status firstError;
        for (qc::QcArguments arguments(qc.script, command); !arguments.isAtEnd();) {
            const bool followsBrace = arguments.previous().isBrace('{');
            if (const qc::QcToken& token = arguments.take();
                token.matches("eyeball") && (token.startsLine || followsBrace)) {
                const Status status = addEyeball(source, arguments);
                firstError = firstError ? status : firstError;
            }
        }
        for (const QcFlexFile& file : readFlexLines(qc.script, command).value_or({})) {
            // Rules may name flexes that move no vertex.
            for (const QcFlexLine& line : file.flexes) {
                appearance.flexRules.findOrAddFlex(line.name);
            }
            for (const QcEyelid& eyelid : file.eyelids) {
                addEyelid(eyelid, std::span(appearance.eyeballs).subspan(firstEyeball));
            }
        }
        addQcFlexRules(appearance.flexRules, qc.script, command, diagnostics);
        return firstError;
    }
};

void reportSkippedPart(const Status& status, std::string_view partName, Diagnostics& diagnostics) {
    if (!status) {
        diagnostics.push_back(makeWarning("qc.unread-appearance", status.error().location, "The preview omits {}. {}",
                                          partName, status.error().message));
    }
}

Result<mdl::ModelAppearance> assembleAppearance(const QcDescription& qc, MeshSources sources, const BoneTable& table,
                                                ReadContext& context) {
    // Reading the model itself reports the errors of VTA files.
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored, context.job};
    RT_TRY(const VtaFlexLines vtaLines, addQcFlexes(qc, sources, silentContext));
    mdl::ModelAppearance appearance{assembleQcModel(qc, sources, table)};
    studio::limitFlexes(appearance.model, {qc.script.path()}, ignored);
    const QcFaceReader faceReader{qc, table, sources, appearance};
    faceReader.addFlexStages(vtaLines);
    for (const qc::QcCommand& command : qc.script.commands) {
        if (const MeshSource* source = findModelSource(qc, command, sources)) {
            reportSkippedPart(faceReader.addModelCommand(command, *source, context.diagnostics), "an eyeball",
                              context.diagnostics);
        }
    }
    reportSkippedPart(addQcSkins(appearance, qc), "the skins", context.diagnostics);
    const auto storeSolids = [&](std::vector<mdl::CollisionSolid> solids) {
        appearance.collisionSolids = std::move(solids);
    };
    reportSkippedPart(readQcCollision(qc, table, silentContext).transform(storeSolids), "the collision model",
                      context.diagnostics);
    return appearance;
}

}  // namespace

Result<mdl::ModelAppearance> readQcAppearance(const fs::path& path, size_t lod, ReadContext& context) {
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored, context.job};
    RT_TRY(const QcDescription qc, readQc(path, silentContext));
    const std::vector<const qc::QcCommand*> lods = listLodCommands(qc);
    const qc::QcCommand* lodCommand = lod == 0 || lods.empty() ? nullptr : lods[std::min(lod, lods.size()) - 1];
    RT_TRY(MeshSources sources, readMeshSources(qc, studio::StudioDetail::Full, silentContext));
    RT_TRY(const BoneTable table, buildBoneTable(qc, sources, silentContext, StaticCoreBones::Collapse));
    std::optional<QcDescription> lodQc;
    if (lodCommand != nullptr) {
        lodQc = replaceLodMeshes(qc, *lodCommand, context.files);
        RT_TRY(sources, readMeshSources(*lodQc, studio::StudioDetail::Full, silentContext));
    }
    RT_TRY(mdl::ModelAppearance appearance,
           assembleAppearance(lodQc ? *lodQc : qc, std::move(sources), table, context));
    if (lodCommand != nullptr) {
        applyLodOptions(appearance.model, qc, *lodCommand);
    }
    renameQcMaterials(appearance.model.materials, qc);
    for (const qc::QcCommand* command : lods) {
        appearance.lodDistances.push_back(parseNumber(command->tokens[1].text).value_or(0));
    }
    return appearance;
}

}  // namespace rigtailor::source
