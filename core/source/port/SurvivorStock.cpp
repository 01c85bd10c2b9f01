#include "core/source/port/SurvivorStock.h"

#include "core/base/Text.h"
#include "core/formats/mdl/MdlLibrary.h"
#include "core/source/References.h"
#include "core/source/trick/TrickPoses.h"

#include <algorithm>
#include <set>

namespace rigtailor::source {
namespace {

Result<mdl::MdlLibrary> readStockLibrary(const std::string& gamePath, const SearchPath& searchPath, FileSource& files) {
    const std::optional<fs::path> path = searchPath.findFile(gamePath, files);
    if (!path) {
        return makeError("port.missing-stock-model", {},
                         "The game has no {}, from which a survivor takes its sequences and attachments. Select Left 4 "
                         "Dead 2 (--game l4d2), or verify its files in Steam.",
                         gamePath);
    }
    return mdl::readMdlLibrary(*path, files);
}

/// Appends the sequences of `library`, then those of its includes, depth first as the engine numbers them.
Status collectStockSequences(const mdl::MdlLibrary& library, const SearchPath& searchPath, FileSource& files,
                             std::set<std::string>& visitedPaths, std::vector<std::string>& names) {
    constexpr size_t maxIncludeCount = 256;
    for (const mdl::MdlSequence& sequence : library.sequences) {
        names.push_back(sequence.name);
    }
    for (const std::string& include : library.tables.includedModels) {
        if (visitedPaths.size() < maxIncludeCount && visitedPaths.insert(toLowerCase(include)).second) {
            RT_TRY(const mdl::MdlLibrary included, readStockLibrary(include, searchPath, files));
            RT_CHECK(collectStockSequences(included, searchPath, files, visitedPaths, names));
        }
    }
    return {};
}

}  // namespace

studio::StudioSkeleton SurvivorStock::buildRequiredSkeleton() const {
    const studio::StudioSkeleton& stockBones = model.model.bones;
    std::set<std::string> requiredNames;
    const auto require = [&](BoneIndex bone) { requiredNames.insert(stockBones[bone].name); };
    std::ranges::for_each(model.model.attachments, require, &studio::StudioAttachment::bone);
    std::ranges::for_each(model.hitboxes, require, &mdl::MdlHitbox::bone);
    for (const IkChain& chain : model.model.ikChains) {
        std::ranges::for_each(chain.joints, require);
    }
    const std::vector<bool> isRequired = selectWithAncestors(stockBones, [&](const studio::StudioBone& bone) {
        return isWeaponBone(bone.name) || requiredNames.contains(bone.name);
    });

    studio::StudioSkeleton required;
    const auto addBone = [&](const studio::StudioSkeleton& from, const studio::StudioBone& bone) {
        const std::string parent = bone.parent == noBone ? "" : from[bone.parent].name;
        // A port has one root, so another root of the stock model becomes a child of the pelvis.
        const BoneIndex fallback = required.empty() ? noBone : 0;
        required.push_back({bone.name, studio::findBone(required, parent).value_or(fallback), bone.parentFromBone});
    };
    const studio::StudioSkeleton reference = loadStockSkeleton(*findStockSet(survivor.referenceId));
    for (const studio::StudioBone& bone : reference) {
        if (isCoreBone(bone.name)) {
            addBone(reference, bone);
        }
    }
    for (size_t bone = 0; bone < stockBones.size(); ++bone) {
        if (isRequired[bone] && !studio::findBone(required, stockBones[bone].name)) {
            addBone(stockBones, stockBones[bone]);
        }
    }
    return required;
}

const Survivor* findSurvivorByModel(std::string_view modelName) {
    std::string path = toLowerCase(modelName);
    std::ranges::replace(path, '\\', '/');
    path += path.ends_with(".mdl") ? "" : ".mdl";
    const auto* survivor = std::ranges::find_if(survivors, [&](const Survivor& candidate) {
        return path == std::format("survivors/{}.mdl", candidate.modelStem) ||
               path == std::format("survivors/{}_light.mdl", candidate.modelStem);
    });
    return survivor == survivors.end() ? nullptr : survivor;
}

bool isRagdollSequence(const mdl::MdlSequence& sequence) {
    return equalsIgnoringCase(sequence.activity, "ACT_DIERAGDOLL");
}

bool isWeaponBone(std::string_view boneName) {
    return toLowerCase(boneName).contains("weapon_bone");
}

Result<SurvivorStock> readSurvivorStock(const Survivor& survivor, const SearchPath& searchPath, FileSource& files) {
    const std::string stem = std::format("models/survivors/{}", survivor.modelStem);
    RT_TRY(const mdl::MdlLibrary library, readStockLibrary(stem + ".mdl", searchPath, files));
    SurvivorStock stock{.survivor = survivor,
                        .model = library.tables,
                        .hasLightVariant = searchPath.findFile(stem + "_light.mdl", files).has_value()};
    std::set<std::string> visitedPaths;
    RT_CHECK(collectStockSequences(library, searchPath, files, visitedPaths, stock.sequenceNames));
    for (const mdl::MdlSequence& sequence : library.sequences) {
        const bool isIncluded = std::ranges::any_of(stock.sequenceNames | std::views::drop(library.sequences.size()),
                                                    std::bind_front(equalsIgnoringCase, sequence.name));
        const bool isPose = &sequence == &library.sequences.front() || isRagdollSequence(sequence);
        if (!sequence.animations.empty() && (isPose || !isIncluded)) {
            stock.model.sequences.push_back(sequence);
        }
    }
    std::set<std::string> usedNames;
    std::erase_if(stock.sequenceNames,
                  [&](const std::string& name) { return !usedNames.insert(toLowerCase(name)).second; });
    if (const auto arms = searchPath.findFile(std::format("models/weapons/arms/{}.mdl", survivor.armsStem), files)) {
        RT_TRY(mdl::MdlLibrary armsLibrary, mdl::readMdlLibrary(*arms, files));
        stock.armsBones = std::move(armsLibrary.tables.model.bones);
    }
    return stock;
}

}  // namespace rigtailor::source
