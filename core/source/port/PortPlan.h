#pragma once

#include "core/source/References.h"
#include "core/source/port/CoreBones.h"
#include "core/source/port/PortAnimations.h"
#include "core/source/port/PortInventory.h"
#include "core/source/port/materials/PortMaterials.h"

namespace rigtailor::source {

/// A Garry's Mod player animation set.
struct PlayerAnimations {
    std::string_view referenceId;
    std::string_view includedModel;
    std::string_view npcPrefix;  ///< The start of the paths of the citizen animations with the same skeleton.
};

/// The first entry is the default animation set.
inline constexpr std::array playerAnimations{PlayerAnimations{"hl2_female", "f_anm.mdl", "humans/female"},
                                             PlayerAnimations{"hl2_male", "m_anm.mdl", "humans/male"}};

/// studiomdl fails when the bone count reaches its limit, which is 256 for Garry's Mod.
inline constexpr int maxPortBones = 255;
inline constexpr int maxSurvivorBones = 127;
inline constexpr double minPortHeight = 1;
inline constexpr double maxPortHeight = 1000;
inline constexpr double playerHullHeight = 72;

/// Returns whether `height` is within 70% to 125% of `playerHullHeight`.
constexpr bool isNearHullHeight(double height) {
    return height >= 0.7 * playerHullHeight && height <= 1.25 * playerHullHeight;
}

/// An original height outside this range, in Source units, usually indicates an incorrect length unit in the file.
inline constexpr double minPlausibleHeight = 20;
inline constexpr double maxPlausibleHeight = 200;

/// Returns the height used if `PortOptions::height` is `std::nullopt`, given the `original` height.
constexpr double getDefaultPortHeight(double original) {
    return original >= minPlausibleHeight && original <= maxPlausibleHeight ? original : playerHullHeight;
}

/// Returns the message that explains why `originalHeight` is replaced by the default height.
std::string describeHeightNormalization(double originalHeight);

struct PortOptions {
    fs::path directory;  ///< Absolute.
    std::string name;    ///< Not sanitized.
    PlayerAnimations animations = playerAnimations.front();
    std::optional<double> height;  ///< In Source units. If std::nullopt, `getDefaultPortHeight`.
    int boneLimit = maxPortBones;
    PortSettings settings;  ///< The members above take precedence over their counterparts in it.
    fs::path inputFile;     ///< The model's file, from which the eyeballs, skins and rules of a QC or an MDL are read.
    std::optional<SurvivorStock> survivor;  ///< If `std::nullopt`, the port is for Garry's Mod.
    TextureEncoding textureEncoding = TextureEncoding::Final;
};

/// The name defaults to the stem of `modelFile`, and the directory to a sibling of that file.
PortOptions resolvePortOptions(const PortSettings& settings, const fs::path& modelFile);

struct PortPaths {
    fs::path qc;
    std::vector<fs::path> meshes;
    fs::path collision;
    fs::path proportions;
    fs::path reference;
    fs::path lua;  ///< This and the following paths are empty if the port has no such file.
    fs::path armsQc;
    fs::path friendlyNpcQc;
    fs::path hostileNpcQc;
    fs::path lightQc;        ///< A survivor's `_light` variant.
    fs::path customInclude;  ///< In `PortPlan::files` only if it does not exist yet.
    fs::path addonInfo;      ///< addon.json or addoninfo.txt.
    fs::path thumbnail;

    /// Returns the QCs that the port has, `qc` first.
    std::vector<fs::path> listQcs() const;
};

struct PortPlan {
    PortPaths paths;
    FilePlan files;
    std::vector<PortBone> bones;
    double height = 0;
    LockWeights footLocks;
    PortReport report;
    std::string_view referenceId;  ///< The stock set that `paths.qc` plays.
    PortInventory inventory;
    std::string name;  ///< The stem of the files.
};

/// Plans the source files of an add-on; nothing is written. `map` must be complete and valid.
Result<PortPlan> planPort(Model model, const humanoid::HumanoidMap& map, const PortOptions& options,
                          const StockClipFactory& createClips, ReadContext& context);

}  // namespace rigtailor::source
