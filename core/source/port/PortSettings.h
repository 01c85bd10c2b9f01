#pragma once

#include "core/base/Schema.h"

#include <map>
#include <optional>

/// Map keys are names from the input model, converted by `toValidUtf8`. `PortPlan` lists the keys of a model.
namespace rigtailor::source {

/// The `PortSettings::reference` value that selects the animation set whose skeleton fits the model better.
inline constexpr std::string_view bestFitReferenceId = "auto";

enum class MeshRole {
    Always,
    Toggle,        ///< A body group that is visible by default.
    HiddenToggle,  ///< A body group that is blank by default.
    Alternative,   ///< One submodel of a body group. The first in mesh order is visible by default.
    Omitted,
};

struct PortMeshSettings {
    MeshRole role = MeshRole::Always;
    /// The body group's name. Toggles with the same name switch together. If empty, a toggle is named after its mesh.
    std::string group;

    bool operator==(const PortMeshSettings&) const = default;
    static const Schema& getSchema();
};

enum class JigglePreset { Hair, Cloth, Tail, Stiff, Soft };

/// Overrides of one jiggle chain. `preset` replaces the input's values, and the other members override both.
struct JiggleChainSettings {
    std::optional<bool> isEnabled;
    std::optional<JigglePreset> preset;
    std::optional<double> stiffness;
    std::optional<double> damping;
    std::optional<double> tipMass;
    std::optional<double> maxAngleDegrees;

    bool operator==(const JiggleChainSettings&) const = default;
    static const Schema& getSchema();
};

enum class MorphRole {
    Flex,
    Baked,  ///< Applied to the mesh at `PortMorphSettings::weight`.
    Omitted,
};

struct PortMorphSettings {
    MorphRole role = MorphRole::Flex;
    double weight = 1;

    bool operator==(const PortMorphSettings&) const = default;
    static const Schema& getSchema();
};

/// Overrides of one material. An empty path or `std::nullopt` keeps the input's value.
struct PortMaterialSettings {
    fs::path baseTexture;
    fs::path normalTexture;
    fs::path emissiveTexture;
    std::optional<double> roughness;
    std::optional<double> metallic;
    std::optional<bool> isToon;
    std::optional<bool> isDoubleSided;
    std::optional<std::string> alphaMode;  ///< "opaque", "mask" or "blend".
    bool usesPlayerColor = false;

    bool operator==(const PortMaterialSettings&) const = default;
    static const Schema& getSchema();
};

/// A skin that follows the input's skins.
struct PortSkinSettings {
    std::string name;
    std::map<std::string, fs::path> baseTextures;  ///< By material name. Other materials are those of skin 0.

    bool operator==(const PortSkinSettings&) const = default;
    static const Schema& getSchema();
};

/// The stored options of a port. `resolvePortOptions` replaces each `std::nullopt` with its default.
struct PortSettings {
    std::optional<fs::path> directory;
    std::optional<std::string> reference;  ///< A `PlayerAnimations::referenceId`, or `bestFitReferenceId`.
    std::optional<double> height;          ///< In Source units.
    std::optional<std::string> name;
    std::optional<int> boneLimit;
    std::optional<std::string> author;
    std::optional<std::string> survivor;  ///< A `Survivor::name`. If `std::nullopt`, the port is for Garry's Mod.
    std::optional<bool> omitsArms;
    std::optional<bool> omitsNpcs;
    std::optional<bool> omitsJiggleBones;
    std::optional<bool> omitsFlexes;
    std::optional<bool> omitsLods;
    std::optional<int> maxTextureSize;  ///< Pixels per side.
    std::map<std::string, PortMeshSettings> meshes;
    std::map<std::string, JiggleChainSettings> jiggleChains;  ///< By the name of the chain's first bone.
    std::map<std::string, PortMorphSettings> morphs;
    std::map<std::string, PortMaterialSettings> materials;
    std::vector<PortSkinSettings> skins;

    bool operator==(const PortSettings&) const = default;
    static const Schema& getSchema();
};

}  // namespace rigtailor::source
