#pragma once

#include "core/garment/GarmentFit.h"

namespace rigtailor::garment {

enum class GarmentRole { Automatic, Body, Target, Garment, Unused };

inline constexpr float maxShapeWeight = 10;

/// A model's garment settings in the project.
struct GarmentSettings {
    GarmentRole role = GarmentRole::Automatic;
    FitOptions options;  ///< Applies if the model is the body.
    GarmentEdits edits;  ///< Applies if the model is a garment.

    static const Schema& getSchema();
};

/// Fails if `value` is a number outside [0, 1] or an empty string.
Status validateRigidValue(const std::optional<RigidValue>& value);

}  // namespace rigtailor::garment
