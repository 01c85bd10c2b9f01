#include "core/source/audit/SurvivorAudit.h"

#include "core/base/Text.h"
#include "core/formats/mdl/MdlLibrary.h"
#include "core/source/port/SurvivorStock.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

constexpr std::string_view commonSurvivorAttachments =
    "eyes mouth pistol medkit primary molotov grenade pills lfoot rfoot muzzle_flash survivor_neck forward bleedout "
    "survivor_light legl_b arml_b arml_t armr_t arml legl thighl spine";

/// Returns the bones and attachments of the stock model, or `std::nullopt` if `game` has no readable one.
std::optional<studio::StudioModel> readStockSurvivorTables(const Survivor& survivor, const GameInstall& game) {
    FileSource files;
    const std::optional<fs::path> path =
        readSearchPath(game, Addons::Skip)
            .value_or(SearchPath())
            .findFile(std::format("models/survivors/{}.mdl", survivor.modelStem), files);
    if (!path) {
        return std::nullopt;
    }
    Result<mdl::MdlLibrary> library = mdl::readMdlLibrary(*path, files);
    return library ? std::optional(std::move(library->tables.model)) : std::nullopt;
}

studio::StudioModel createCommonSurvivorTables() {
    studio::StudioModel tables{.bones = {{"ValveBiped.weapon_bone"}, {"ValveBiped.weapon_bone_Clip"}}};
    for (const std::string_view name : split(commonSurvivorAttachments, ' ')) {
        tables.attachments.push_back({std::string(name)});
    }
    return tables;
}

}  // namespace

Diagnostics auditSurvivor(const QcDescription& qc, const studio::StudioSkeleton& bones, const GameInstall* game) {
    const Survivor* survivor = findSurvivorByModel(qc.modelName);
    if (survivor == nullptr) {
        return {};
    }
    const auto installed = game == nullptr ? std::nullopt : readStockSurvivorTables(*survivor, *game);
    const studio::StudioModel stock = installed.value_or(createCommonSurvivorTables());
    std::vector<std::string> missingBones;
    for (const studio::StudioBone& bone : stock.bones) {
        if (isWeaponBone(bone.name) && !studio::findBone(bones, bone.name)) {
            missingBones.push_back(bone.name);
        }
    }
    std::vector<std::string> missingAttachments;
    for (const studio::StudioAttachment& attachment : stock.attachments) {
        if (std::ranges::none_of(qc.attachments, std::bind_front(equalsIgnoringCase, attachment.name),
                                 &QcAttachment::name)) {
            missingAttachments.push_back(attachment.name);
        }
    }
    Diagnostics diagnostics;
    if (!missingBones.empty()) {
        diagnostics.push_back(makeWarning("survivor.missing-bones", {qc.script.path()},
                                          "The model lacks {} of the stock {}: {}. Weapons are bone-merged onto them. "
                                          "Add each with $definebone and $bonemerge.",
                                          formatCount(missingBones.size(), "weapon bone"), survivor->modelStem,
                                          formatList(missingBones, missingBones.size())));
    }
    if (!missingAttachments.empty()) {
        diagnostics.push_back(makeWarning("survivor.missing-attachments", {qc.script.path()},
                                          "The QC lacks {} of the stock {}: {}. Items and effects that use them appear "
                                          "at the origin. Add each with $attachment.",
                                          formatCount(missingAttachments.size(), "attachment"), survivor->modelStem,
                                          formatList(missingAttachments, missingAttachments.size())));
    }
    return diagnostics;
}

Diagnostics auditSurvivor(const fs::path& path, const Skeleton& skeleton, const GameInstall* game) {
    FileSource files;
    Diagnostics ignored;
    ReadContext context{files, ignored};
    const Result<QcDescription> qc = readQc(path, context);
    studio::StudioSkeleton bones;
    for (const Bone& bone : skeleton.bones) {
        bones.push_back({bone.name});
    }
    return qc ? auditSurvivor(*qc, bones, game) : Diagnostics();
}

}  // namespace rigtailor::source
