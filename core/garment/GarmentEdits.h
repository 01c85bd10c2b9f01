#pragma once

#include "core/base/Schema.h"
#include "core/math/Transform.h"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// User edits to a garment. They store rest positions in meters instead of vertex indices, so they remain valid after
/// the garment is exported again.
namespace rigtailor::garment {

/// The value of the `rigid` property: a boolean, a rigidity, "parts", "paint" or a group name.
using RigidValue = std::variant<bool, double, std::string>;

struct RigidityStroke {
    std::vector<Vector3f> restPoints;  ///< Brush positions; never empty.
    float radius = 0.03F;              ///< Full strength within half the radius, then a falloff.
    float rigidity = 1;

    bool operator==(const RigidityStroke&) const = default;
    static const Schema& getSchema();
};

/// Scales a rigid part about its center and translates it, before its `PartTransform` is applied.
struct PartAdjustment {
    Vector3f restAnchor = Vector3f::Zero();  ///< Selects the group of the object's nearest rigid vertex.
    float scale = 1;
    Vector3f restTranslation = Vector3f::Zero();

    bool isIdentity() const { return scale == 1 && restTranslation.isZero(0); }
    bool operator==(const PartAdjustment&) const = default;
    static const Schema& getSchema();
};

struct ObjectEdits {
    /// Overrides the file's setting, and also its attribute unless the value is "paint" or a group name.
    std::optional<RigidValue> rigid;
    std::vector<RigidityStroke> strokes;
    std::vector<PartAdjustment> adjustments;

    bool operator==(const ObjectEdits&) const = default;
    static const Schema& getSchema();
};

/// The edits of one file, by object key.
using GarmentEdits = std::map<std::string, ObjectEdits>;

}  // namespace rigtailor::garment
