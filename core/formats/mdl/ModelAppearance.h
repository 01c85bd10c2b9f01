#pragma once

#include "core/base/Limits.h"
#include "core/formats/mdl/FlexRules.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::mdl {

inline constexpr Limit skinEntryLimit{"skin table entries (skins times materials)", 1'000'000};

/// Drives a flex from the weights of its lowerer, neutral and raiser flexes.
struct Eyelid {
    int flex = 0;  ///< Like `controlFlexes`, an index into `FlexRules::flexNames`.
    std::array<int, 3> controlFlexes{};
    std::array<double, 3> heights{};  ///< Above the eyeball's center, in Source units.
};

/// An `eyeball` of a `$model`. Vectors are in the space of `bone`.
struct Eyeball {
    std::string name;
    BoneIndex bone = noBone;
    Vector3d center = Vector3d::Zero();
    Vector3d up = Vector3d::UnitZ();
    Vector3d forward = Vector3d::UnitX();  ///< Compilers disagree on its sign.
    double radius = 0.5;
    double outwardSlope = 0;  ///< The tangent of the angle by which the gaze turns to the model's right.
    double irisSize = 1;      ///< The width of the projected iris texture, in Source units.
    int material = -1;        ///< In the first skin.
    std::vector<int> meshes;
    std::vector<Eyelid> eyelids;
};

/// One rigid body of a collision model.
struct CollisionSolid {
    BoneIndex bone = noBone;
    std::vector<Vector3f> corners;  ///< Three per triangle, in the space of `bone`.
    /// The rotation range about the bone's X, Y and Z axes, in degrees from the bind pose.
    std::optional<Eigen::AlignedBox3d> jointLimits;
};

/// The parts of a QC or MDL that determine how one LOD is drawn.
struct ModelAppearance {
    studio::StudioModel model;            ///< Without clips.
    std::vector<double> lodDistances{0};  ///< The switch point of each LOD.
    /// Indexed by skin, then by the material that a mesh part has in the first skin. May be empty.
    std::vector<std::vector<int>> skins;
    FlexRules flexRules;
    std::vector<std::vector<FlexStage>> flexStages;  ///< Parallel to the meshes and their flexes.
    std::vector<Eyeball> eyeballs;
    std::vector<CollisionSolid> collisionSolids;
};

}  // namespace rigtailor::mdl
