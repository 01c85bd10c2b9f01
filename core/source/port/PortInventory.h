#pragma once

#include "core/source/port/PortSettings.h"

/// The configurable parts of an input model, with the values that a port applied to them.
namespace rigtailor::source {

struct PortMeshEntry {
    std::string key;  ///< The key in `PortSettings::meshes`: the mesh's name, with a suffix if that is not unique.
    size_t triangleCount = 0;
    PortMeshSettings applied;
    PortMeshSettings defaults;
};

/// The `$jigglebone` parameters that the user can edit.
struct JiggleValues {
    double stiffness = 100;
    double damping = 0;
    double tipMass = 0;
    double maxAngleDegrees = 45;
};

enum class JiggleOrigin {
    SpringBone,  ///< A VRM spring or PMX rigid bodies.
    JiggleBone,  ///< A `$jigglebone` of a Source model.
    Name,        ///< The bone's name denotes hair, a tail, an ear or cloth.
    None,        ///< Any other chain of custom bones. It is disabled by default.
};

struct JiggleChainEntry {
    std::string key;  ///< The key in `PortSettings::jiggleChains`.
    JiggleOrigin origin = JiggleOrigin::None;
    bool isEnabled = false;
    std::optional<JigglePreset> preset;  ///< `std::nullopt` if the values derive from the input.
    JiggleValues values;                 ///< Of the first bone.
    std::vector<std::string> boneNames;  ///< In the ported model, parents first.
};

struct PortMorphEntry {
    std::string key;            ///< The key in `PortSettings::morphs`: the name of a morph target or an expression.
    bool isExpression = false;  ///< A weighted sum of morph targets.
    PortMorphSettings applied;
    std::string controller;      ///< The flex controller's name; empty if it has none.
    std::string omissionReason;  ///< Why a morph with the role `Flex` has no controller, as a phrase.
};

struct PortInventory {
    std::vector<PortMeshEntry> meshes;
    std::vector<JiggleChainEntry> jiggleChains;
    std::vector<PortMorphEntry> morphs;
};

}  // namespace rigtailor::source
