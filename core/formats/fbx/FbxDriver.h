#pragma once

#include "core/formats/fbx/FbxCurve.h"
#include "core/math/EulerAngles.h"

namespace rigtailor::fbx {

/// The properties that clips animate. The first three index `FbxChannels`.
enum class FbxProperty { Translation, Rotation, Scale, ShapeWeight, LayerWeight };

/// The animation of one property in one layer: up to three components, each a curve or a constant.
struct FbxDriver {
    const FbxObject* target = nullptr;
    FbxProperty property = FbxProperty::Translation;
    size_t layer = 0;  ///< An index into the take's layers.
    std::array<std::optional<FbxCurve>, 3> curves;
    std::array<std::optional<double>, 3> constants;
};

struct FbxAnimationLayer {
    /// The values match the BlendMode property.
    enum class BlendMode { Additive, Override, OverridePassthrough };

    BlendMode blendMode = BlendMode::Override;
    bool composesRotations = true;  ///< False if Euler angles are blended per component.
    bool multipliesScales = true;
    double weightPercent = 100;
    std::optional<FbxDriver> weightDriver;
};

/// Evaluates properties at a list of times.
struct FbxPropertySampler {
    const FbxDocument& document;
    std::span<const FbxAnimationLayer> layers;
    std::span<const double> times;  ///< Seconds on the curves' timeline, ascending.

    /// Returns one value per time: `restValue` with `drivers`, which share a property, blended over it in order. A
    /// scalar property uses the first component.
    Result<std::vector<Vector3d>> sampleProperty(std::span<const FbxDriver> drivers, const Vector3d& restValue,
                                                 const AxisOrder& rotationOrder = {0, 1, 2}) const;
};

}  // namespace rigtailor::fbx
