#include "core/source/References.h"

#include "core/base/Numbers.h"
#include "core/base/Resources.h"
#include "core/base/Text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace rigtailor::source {
namespace {

constexpr std::string_view corePrefix = "ValveBiped.Bip01_";

constexpr std::array<StockSet, 11> builtInSets{{
    {"hl2_female", "Female (Garry's Mod, Half-Life 2)", SourceGame::GarrysMod,
     "f_anm female_shared female_ss female_gestures female_postures alyx_*", true},
    {"hl2_male", "Male (Garry's Mod, Half-Life 2)", SourceGame::GarrysMod,
     "m_anm male_shared male_ss male_gestures male_postures combine_soldier_anims police_animations", true},
    {"gmod_zombie", "Zombie (Garry's Mod)", SourceGame::GarrysMod, "z_anm", true},
    {firstPersonArmsId, "First-person arms (Garry's Mod)", SourceGame::GarrysMod, "c_arms_animations", true},
    {"l4d2_bill", "Bill (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_namvet", true},
    {"l4d2_nick", "Nick (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_gambler", true},
    {"l4d2_coach", "Coach (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_coach", false},
    {"l4d2_ellis", "Ellis (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_mechanic", false},
    {"l4d2_rochelle", "Rochelle (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_producer", false},
    {"l4d2_zoey", "Zoey (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_teenangst", false},
    {"l4d2_francis", "Francis (Left 4 Dead 2)", SourceGame::Left4Dead2, "anim_biker", false},
}};

std::vector<std::string> listCoreBones() {
    std::vector<std::string> names;
    for (const char* name : {"Pelvis", "Spine", "Spine1", "Spine2", "Spine4", "Neck1", "Head1"}) {
        names.push_back(std::format("{}{}", corePrefix, name));
    }
    for (const char side : {'R', 'L'}) {
        for (const char* name : {"Clavicle", "UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot", "Toe0"}) {
            names.push_back(std::format("{}{}_{}", corePrefix, side, name));
        }
        for (int finger = 0; finger < 5; ++finger) {
            for (const char* joint : {"", "1", "2"}) {
                names.push_back(std::format("{}{}_Finger{}{}", corePrefix, side, finger, joint));
            }
        }
    }
    return names;
}

}  // namespace

std::span<const StockSet> getStockSets() {
    return builtInSets;
}

const StockSet* findStockSet(std::string_view id) {
    const auto* set = std::ranges::find_if(builtInSets, std::bind_front(equalsIgnoringCase, id), &StockSet::id);
    return set == builtInSets.end() ? nullptr : set;
}

const StockSet* findStockSetByModel(std::string_view path) {
    std::string name = toLowerCase(path.substr(path.find_last_of("/\\") + 1));
    if (name.ends_with(".mdl")) {
        name.resize(name.size() - 4);
    }
    for (const StockSet& set : builtInSets) {
        for (const std::string_view pattern : split(set.includedModels, ' ')) {
            if (pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern) {
                return &set;
            }
        }
    }
    return nullptr;
}

studio::StudioSkeleton loadStockSkeleton(const StockSet& set) {
    studio::StudioSkeleton skeleton;
    const auto rows = split(trimWhitespace(getEmbeddedResource(std::format("references/{}.tsv", set.id))), '\n');
    for (const std::string_view row : rows | std::views::drop(1)) {
        const std::vector<std::string_view> cells = split(row, '\t');
        std::array<double, 6> numbers{};
        for (size_t index = 0; index < numbers.size(); ++index) {
            numbers[index] = parseNumber(trimWhitespace(cells.at(index + 2))).value();
        }
        skeleton.push_back({std::string(cells[0]), studio::findBone(skeleton, cells[1]).value_or(noBone),
                            studio::qcNumbersToTransform(numbers)});
    }
    return skeleton;
}

std::span<const std::string> getCoreBoneNames() {
    static const std::vector<std::string> names = listCoreBones();
    return names;
}

bool isCoreBone(std::string_view name) {
    return startsWithIgnoringCase(name, corePrefix) &&
           std::ranges::any_of(getCoreBoneNames(), [&](const auto& core) { return equalsIgnoringCase(core, name); });
}

std::string_view getShortBoneName(std::string_view name) {
    return startsWithIgnoringCase(name, corePrefix) ? name.substr(corePrefix.size()) : name;
}

}  // namespace rigtailor::source
