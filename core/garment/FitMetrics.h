#pragma once

#include "core/garment/GarmentFit.h"

namespace rigtailor::garment {

/// The distortion and penetration of one rigid group, in meters. See Distortion.h and PokeThrough.h.
struct GroupMetrics {
    float distortion = 0;
    float clothDistortion = 0;
    float averageModeDistortion = 0;  ///< Maximum over the body's clips, with `RigidWeights::Average`.
    float dominantModeDistortion = 0;
    float depth = 0;
    float originalDepth = 0;  ///< Penetration depth on the base body, which may be intentional.

    bool isPenetrating() const;
};

struct FitMetrics {
    std::vector<GroupMetrics> groups;
    std::vector<float> depths;  ///< Penetration depth per vertex.
    float clothDepth = 0;

    /// Whether `clothDepth` exceeds 0.02 m. The tolerance allows tight cloth to penetrate skin folds.
    bool hasClothPenetration() const { return clothDepth > 0.02F; }
};

/// Measures the fit on `targetBody`: the binding's body, or a target derived from it. Too slow for interactive use.
Result<FitMetrics> measureFit(const GarmentBinding& binding, const Rigidity& rigidity, const BodyMesh& targetBody,
                              const FitOptions& options, const JobControl& job = {});

/// Returns the warning "garment.poke-through" if a rigid part penetrates this body more than the base body.
Diagnostics checkPenetration(const Rigidity& rigidity, const FitMetrics& metrics);

}  // namespace rigtailor::garment
