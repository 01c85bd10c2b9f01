#include "core/source/port/PortPlan.h"

#include "core/base/Numbers.h"
#include "core/base/Parallel.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/formats/studio/VtaWriter.h"
#include "core/formats/vrd/VrdWriter.h"
#include "core/source/build/AddonManifest.h"
#include "core/source/port/FirstPersonArms.h"
#include "core/source/port/PortCharacter.h"
#include "core/source/port/PortNames.h"
#include "core/source/port/materials/PortIcons.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

std::vector<std::string> listArmBodyGroups(const PortCharacter& character) {
    const PortSkeleton& skeleton = character.rig.skeleton;
    const auto isOnArm = [&](const BoneWeight& influence) {
        const std::string& name = skeleton.bones[skeleton.driverBones[influence.bone]].name;
        return name.ends_with("Forearm") || name.ends_with("Hand") || name.contains("Finger");
    };
    std::vector<std::string> names;
    for (const BodyGroup& part : character.meshes.bodyParts) {
        bool hasArmVertex = false;
        for (const Submodel& submodel : part.submodels) {
            for (const int file : submodel.meshes) {
                hasArmVertex = hasArmVertex || std::ranges::any_of(character.meshes.files[file].influences, isOnArm);
            }
        }
        if (hasArmVertex && part.submodels.size() > 1) {
            names.push_back(part.name);
        }
    }
    return names;
}

/// Adds a warning that names each key of `settings` that none of `entries` has.
template <class Settings, class Entry>
void checkSettingKeys(const std::map<std::string, Settings>& settings, const std::vector<Entry>& entries,
                      std::string_view settingName, Diagnostics& diagnostics) {
    std::vector<std::string> unknownKeys;
    for (const auto& setting : settings) {
        if (!std::ranges::contains(entries, setting.first, &Entry::key)) {
            unknownKeys.push_back(setting.first);
        }
    }
    if (!unknownKeys.empty()) {
        diagnostics.push_back(makeWarning("port.unknown-setting", {},
                                          "The port setting '{}' names {}, which the model does not have. Correct or "
                                          "remove these entries.",
                                          settingName, formatList(unknownKeys, unknownKeys.size())));
    }
}

void checkUnusedSettings(const PortOptions& options, const PortCharacter& character, Diagnostics& diagnostics) {
    const PortSettings& settings = options.settings;
    checkSettingKeys(settings.meshes, character.meshEntries, "meshes", diagnostics);
    checkSettingKeys(settings.jiggleChains, character.jiggle.chains, "jiggle_chains", diagnostics);
    checkSettingKeys(settings.morphs, character.flexes.entries, "morphs", diagnostics);
    if (options.survivor && settings.reference && *settings.reference != bestFitReferenceId) {
        diagnostics.push_back(makeInfo("port.reference-ignored", {},
                                       "A survivor plays its own animations, so the reference {} is ignored.",
                                       *settings.reference));
    }
}

/// Plans the files of a converted character. The large ones are formatted in parallel by `finish`.
class AddonPlanner {
public:
    AddonPlanner(PortCharacter character, AddonNames names, const PortOptions& options, PortReport report,
                 const StockClipFactory& createClips, ReadContext& context)
        : m_character(std::move(character)), m_names(std::move(names)), m_options(options), m_context(context),
          m_bones(m_character.rig.skeleton.toStudioSkeleton()),
          m_animationPlanner(m_bones, options.survivor ? &*options.survivor : nullptr, createClips, context),
          m_plan{.bones = m_character.rig.skeleton.bones,
                 .height = m_character.height,
                 .report = std::move(report),
                 .name = m_names.stem} {}

    Result<PortPlan> planAddon() && {
        m_plan.paths.qc = m_context.files.resolvePathCase(m_options.directory / (m_names.stem + ".qc"));
        m_plan.paths.customInclude = m_context.files.resolvePathCase(getPath("_custom.qci"));
        if (!m_context.files.findFile(m_plan.paths.customInclude)) {
            addFile(m_plan.paths.customInclude,
                    "// Every QC of this port includes this file last, and no later port changes it.\n"
                    "// Add your own commands here. The first-person arms have only the bones from Spine4 to the "
                    "fingers.\n");
        }
        addCharacterFiles();
        RT_CHECK(m_options.survivor ? addSurvivorFiles(*m_options.survivor) : addPlayerFiles());
        RT_CHECK(m_context.job.reportProgress(0.85, "Files"));
        RT_CHECK(finish());
        return std::move(m_plan);
    }

private:
    fs::path getPath(std::string_view suffix) const {
        return m_plan.paths.qc.parent_path() / std::format("{}{}", m_names.stem, suffix);
    }

    fs::path addFile(fs::path path, std::string bytes) {
        m_plan.files.push_back({path, std::move(bytes)});
        return path;
    }

    /// `format` may run on any thread, and must not outlive the planner's members.
    fs::path addDeferredFile(const std::string& fileName, std::function<Result<std::string>()> format) {
        m_deferredFiles.emplace_back(m_plan.files.size(), std::move(format));
        return addFile(m_plan.paths.qc.parent_path() / fileName, "");
    }

    fs::path addMeshFile(const studio::StudioMesh& mesh, const studio::StudioSkeleton& bones) {
        if (!mesh.flexes.empty()) {
            addDeferredFile(mesh.name + ".vta", [&] { return studio::writeVta(bones, mesh); });
        }
        return addDeferredFile(mesh.name + ".smd", [&] {
            return studio::writeSmd({.bones = bones, .meshes = {mesh}, .materials = m_character.materials.listNames()});
        });
    }

    std::string addHelperFile(std::string_view suffix, std::span<const vrd::HelperBone> helpers,
                              const studio::StudioSkeleton& bones) {
        if (helpers.empty()) {
            return "";
        }
        addFile(getPath(suffix), vrd::writeVrd(helpers, bones));
        return std::format("\n$proceduralbones \"{}{}\"\n", m_names.stem, suffix);
    }

    fs::path addQc(const fs::path& path, std::string_view description, std::string_view modelPath,
                   std::string_view lines) {
        return addFile(path, std::format("// {}, ported by RigTailor. Compile it with the game's studiomdl.\n\n"
                                         "$modelname \"{}\"\n{}\n$include \"{}_custom.qci\"\n",
                                         description, modelPath, lines, m_names.stem));
    }

    std::string formatSurfaceLines() const {
        return std::format("$surfaceprop \"{}\"\n$ambientboost\n{}", m_character.surfaceProperty,
                           m_character.materials.hasTranslucentMaterial() ? "$mostlyopaque\n" : "");
    }

    /// Adds the files that the full-body QCs share, and formats their common commands.
    void addCharacterFiles() {
        const PortCharacter& character = m_character;
        for (const studio::StudioMesh& file : character.meshes.files) {
            addMeshFile(file, m_bones);
        }
        for (const BodyGroup& part : character.meshes.bodyParts) {
            for (const int file : part.submodels | std::views::transform(&Submodel::meshes) | std::views::join) {
                m_plan.paths.meshes.push_back(m_plan.paths.qc.parent_path() /
                                              (character.meshes.files[file].name + ".smd"));
            }
        }
        m_collision = buildCollisionMesh(character.ragdoll);
        m_collision.name = m_names.stem + "_physics";
        m_plan.paths.collision = addMeshFile(m_collision, m_bones);

        const PortSkeleton& skeleton = character.rig.skeleton;
        std::string& lines = m_characterLines;
        lines = std::format("{}$eyeposition 0 0 {}\n$illumposition {}\n$bbox -13 -13 0 13 13 72\n",
                            formatSurfaceLines(), formatFixed(character.landmarks.eyes.z(), 2),
                            formatQcVector(skeleton.getJointPosition(skeleton.findCoreBone("Spine1"))));
        lines += formatMeshLines(character.meshes, character.flexes.controllers, character.eyeballs) +
                 formatMaterialLines(m_names.getMaterialDirectory(), character.materials.skinFamilies) +
                 formatSkeletonLines(m_bones) + "\n// Weapons follow these bones.\n";
        for (const PortBone& bone : skeleton.bones) {
            if (isCoreBone(bone.name) ? bone.name.ends_with("_Hand")
                                      : bone.source == noBone && isWeaponBone(bone.name)) {
                lines += std::format("$bonemerge \"{}\"\n", bone.name);
            }
        }
        const double massKilograms = std::clamp(80 * std::pow(character.height / playerHullHeight, 3), 20.0, 200.0);
        lines += addHelperFile(".vrd", character.rig.helpers, m_bones) +
                 formatAttachmentLines(character.attachments, m_bones) +
                 formatHitboxLines(character.hitboxSet, character.hitboxes, m_bones) +
                 formatJiggleLines(character.jiggle.bones, m_bones) +
                 formatCollisionLines(m_collision.name + ".smd", character.ragdoll, massKilograms, m_bones);
    }

    Result<fs::path> addCharacterQc(const AnimationRequest& request, std::string_view description,
                                    std::string_view modelPath) {
        RT_TRY(PortAnimations animations, m_animationPlanner.planAnimations(request));
        if (request.isPrimary) {
            m_plan.paths.proportions = animations.paths.proportions;
            m_plan.paths.reference = animations.paths.reference;
            m_plan.footLocks = animations.footLocks;
            m_plan.referenceId = request.referenceId;
            m_plan.report.summary =
                std::format("{} units tall, with {} bones, for the animations of {}.", formatFixed(m_plan.height, 1),
                            m_bones.size(), formatList(request.includedModels));
        }
        m_plan.files.append_range(animations.files | std::views::as_rvalue);
        return addQc(request.qc, description, modelPath, m_characterLines + animations.lines);
    }

    Status addArms(const studio::StudioSkeleton& stockArms, std::string_view modelPath, std::string_view includeLine) {
        m_arms = buildFirstPersonArms(m_character.rig.skeleton, m_character.meshes.listVisibleFiles(), stockArms);
        if (m_arms.files.empty()) {
            m_plan.report.dropped.emplace_back("First-person arms: no triangle is weighted to an arm.");
            return {};
        }
        std::string lines = formatSurfaceLines() + "\n";
        UniqueNames names;
        for (studio::StudioMesh& file : m_arms.files) {
            const std::string name = names.allocateName("arms");
            file.name = std::format("{}_{}", m_names.stem, name);
            addMeshFile(file, m_arms.bones);
            lines += std::format("$body \"{}\" \"{}.smd\"\n", name, file.name);
        }
        RT_TRY(std::string idle, studio::writeSmd({.bones = m_arms.bones}));
        const std::string idleFile = std::format("anims/{}_arms_idle.smd", m_names.stem);
        addFile(m_context.files.resolvePathCase(m_plan.paths.qc.parent_path() / idleFile), std::move(idle));
        lines += formatMaterialLines(m_names.getMaterialDirectory(), m_character.materials.skinFamilies) +
                 formatSkeletonLines(m_arms.bones) + addHelperFile("_arms.vrd", m_arms.helpers, m_arms.bones) +
                 std::format("\n$sequence \"idle\" \"{}\" fps 1\n{}", idleFile, includeLine);
        m_plan.paths.armsQc = addQc(getPath("_arms.qc"), "First-person arms", modelPath, lines);
        m_plan.report.generated.emplace_back("First-person arms, fitted to the stock joints.");
        addNamedEntry(m_plan.report.merged, listArmBodyGroups(m_character), "body group",
                      "on the arms, fixed at the default submodel in first person");
        return {};
    }

    Status addNpcs() {
        const PlayerAnimations& animations = m_character.animations;
        AnimationRequest friendly{getPath("_npc_friendly.qc"), animations.referenceId};
        for (const char* part : {"shared", "ss", "gestures", "postures"}) {
            friendly.includedModels.push_back(std::format("{}_{}.mdl", animations.npcPrefix, part));
        }
        RT_TRY(m_plan.paths.friendlyNpcQc,
               addCharacterQc(friendly, "A friendly NPC", m_names.getNpcModelPath(NpcKind::Friendly)));
        RT_TRY(m_plan.paths.hostileNpcQc,
               addCharacterQc({getPath("_npc_hostile.qc"), "hl2_male", {"combine_soldier_anims.mdl"}}, "A hostile NPC",
                              m_names.getNpcModelPath(NpcKind::Hostile)));
        m_plan.report.generated.emplace_back("A friendly and a hostile NPC, with spawn icons.");
        return {};
    }

    Status addPlayerFiles() {
        const PlayerAnimations& animations = m_character.animations;
        RT_CHECK(
            addCharacterQc({m_plan.paths.qc, animations.referenceId, {std::string(animations.includedModel)}, true},
                           "A Garry's Mod player model", m_names.getPlayerModelPath()));
        if (!m_options.settings.omitsArms.value_or(false)) {
            RT_CHECK(addArms(loadStockSkeleton(*findStockSet(firstPersonArmsId)), m_names.getArmsModelPath(),
                             "$includemodel \"weapons/c_arms_animations.mdl\"\n"));
        }
        const bool hasNpcs = !m_options.settings.omitsNpcs.value_or(false);
        if (hasNpcs) {
            RT_CHECK(addNpcs());
        }
        const fs::path directory = m_plan.paths.qc.parent_path();
        m_plan.paths.lua = addFile(directory / "lua" / "autorun" / (m_names.stem + "_playermodel.lua"),
                                   formatAddonLua(m_names, !m_plan.paths.armsQc.empty(), hasNpcs));
        m_plan.paths.addonInfo = addFile(directory / gmodManifestName, formatGmodManifest(m_names.menuName));
        m_plan.paths.thumbnail = getPath("_thumbnail.jpg");
        return {};
    }

    Status addSurvivorFiles(const SurvivorStock& stock) {
        AnimationRequest request{m_plan.paths.qc, stock.survivor.referenceId, stock.model.includedModels, true};
        for (std::string& path : request.includedModels) {
            path.erase(0, startsWithIgnoringCase(path, "models") ? std::string_view("models/").size() : 0);
        }
        const std::string stem = std::format("survivors/{}", stock.survivor.modelStem);
        RT_CHECK(addCharacterQc(request, "A Left 4 Dead 2 survivor", stem + ".mdl"));
        std::vector<std::string> poseNames;
        for (const mdl::MdlSequence& sequence : stock.model.sequences | std::views::drop(1)) {
            if (!isRagdollSequence(sequence)) {
                poseNames.push_back(sequence.name);
            }
        }
        addNamedEntry(m_plan.report.dropped, poseNames, "sequence",
                      "of the stock model itself, replaced by a still pose");
        if (stock.hasLightVariant) {
            request.qc = getPath("_light.qc");
            request.isPrimary = false;
            RT_TRY(m_plan.paths.lightQc, addCharacterQc(request, "A survivor's light variant", stem + "_light.mdl"));
        }
        if (!m_options.settings.omitsArms.value_or(false)) {
            const std::string armsPath = std::format("weapons/arms/{}.mdl", stock.survivor.armsStem);
            if (!stock.armsBones) {
                return makeError("port.missing-stock-model", {},
                                 "The game has no models/{}, to which the first-person arms are fitted. Verify the "
                                 "game's files in Steam, or port without arms (--no-arms).",
                                 armsPath);
            }
            RT_CHECK(addArms(*stock.armsBones, armsPath, ""));
        }
        const fs::path directory = m_plan.paths.qc.parent_path();
        m_plan.paths.addonInfo = addFile(directory / l4d2ManifestName, formatL4d2Manifest(m_names.menuName, true));
        m_plan.paths.thumbnail = directory / l4d2ImageName;
        return {};
    }

    Status finish() {
        PortIcons icons;
        RT_CHECK(runInParallel(1 + m_deferredFiles.size(), [&](size_t index) -> Status {
            if (m_context.job.stop.stop_requested()) {
                return makeCancellationError();
            }
            if (index == 0) {
                const PortSkeleton& skeleton = m_character.rig.skeleton;
                icons = renderPortIcons(m_character.meshes.listVisibleFiles(), m_character.materials,
                                        skeleton.getJointPosition(skeleton.findCoreBone("Head1")));
                return {};
            }
            const auto& [file, format] = m_deferredFiles[index - 1];
            RT_TRY(m_plan.files[file].bytes, format());
            return {};
        }));
        for (const NpcKind kind : {NpcKind::Friendly, NpcKind::Hostile}) {
            if (!m_plan.paths.friendlyNpcQc.empty()) {
                m_plan.files.append_range(
                    planSpawnIconFiles(icons, m_plan.paths.qc.parent_path(), m_names.getNpcIdentifier(kind)));
            }
        }
        addFile(m_plan.paths.thumbnail, std::move(icons.thumbnailJpeg));
        m_plan.files.append_range(m_character.materials.files | std::views::as_rvalue);
        m_plan.inventory = {std::move(m_character.meshEntries), std::move(m_character.jiggle.chains),
                            std::move(m_character.flexes.entries)};
        m_plan.report.nextSteps = {"Compile the QCs and install the add-on: click Compile and Install, or port again "
                                   "with --compile --install."};
        return {};
    }

    PortCharacter m_character;
    AddonNames m_names;
    const PortOptions& m_options;
    ReadContext& m_context;
    studio::StudioSkeleton m_bones;
    PortAnimationPlanner m_animationPlanner;
    PortPlan m_plan;
    std::string m_characterLines;
    studio::StudioMesh m_collision;
    FirstPersonArms m_arms;
    /// Each has an index into the plan's files, and the function that returns its content.
    std::vector<std::pair<size_t, std::function<Result<std::string>()>>> m_deferredFiles;
};

}  // namespace

std::vector<fs::path> PortPaths::listQcs() const {
    std::vector<fs::path> qcs{qc, lightQc, armsQc, friendlyNpcQc, hostileNpcQc};
    std::erase(qcs, fs::path());
    return qcs;
}

PortOptions resolvePortOptions(const PortSettings& settings, const fs::path& modelFile) {
    const std::string name = settings.name.value_or("").empty() ? formatPath(modelFile.stem()) : *settings.name;
    PortOptions options{.directory = settings.directory.value_or(""), .name = name, .height = settings.height};
    options.boneLimit = settings.boneLimit.value_or(maxPortBones);
    if (options.directory.empty()) {
        options.directory =
            modelFile.parent_path() / (sanitizePortFileName(name) + "_" + settings.survivor.value_or("playermodel"));
    }
    options.settings = settings;
    options.inputFile = modelFile;
    if (settings.reference && *settings.reference != bestFitReferenceId) {
        options.animations = *std::ranges::find(playerAnimations, *settings.reference, &PlayerAnimations::referenceId);
    }
    return options;
}

std::string describeHeightNormalization(double originalHeight) {
    return std::format("The model's original height is {:.1f} units, outside the range of {:.0f} to {:.0f}, so it is "
                       "scaled to {:.0f} units.",
                       originalHeight, minPlausibleHeight, maxPlausibleHeight, playerHullHeight);
}

Result<PortPlan> planPort(Model model, const humanoid::HumanoidMap& map, const PortOptions& options,
                          const StockClipFactory& createClips, ReadContext& context) {
    AddonNames names = selectAddonNames(options.name, options.settings.author.value_or(""), context.diagnostics);
    PortReport report;
    ReadContext conversionContext{context.files, context.diagnostics, context.job.createSubrange(0, 0.8)};
    RT_TRY(PortCharacter character, convertCharacter(std::move(model), map, options, names, report, conversionContext));
    checkUnusedSettings(options, character, context.diagnostics);
    RT_CHECK(context.job.reportProgress(0.8, "Arms and NPCs"));
    return AddonPlanner(std::move(character), std::move(names), options, std::move(report), createClips, context)
        .planAddon();
}

}  // namespace rigtailor::source
