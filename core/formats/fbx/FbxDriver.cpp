#include "core/formats/fbx/FbxDriver.h"

namespace rigtailor::fbx {
namespace {

/// Overwrites the components of `values` that `driver` animates.
Status applyDriver(const FbxDriver& driver, const FbxPropertySampler& sampler, std::span<Vector3d> values) {
    for (int axis = 0; axis < 3; ++axis) {
        if (driver.curves[axis]) {
            RT_TRY(const std::vector<float> samples,
                   driver.curves[axis]->sampleValues(sampler.times, sampler.document));
            for (size_t sample = 0; sample < values.size(); ++sample) {
                values[sample][axis] = samples[sample];
            }
        } else if (driver.constants[axis]) {
            for (Vector3d& value : values) {
                value[axis] = *driver.constants[axis];
            }
        }
    }
    return {};
}

Vector3d raiseScale(const Vector3d& scale, double exponent) {
    return scale.unaryExpr(
        [&](double value) { return exponent <= 0 ? 1 : std::copysign(std::pow(std::abs(value), exponent), value); });
}

Vector3d blendLayerValue(const FbxAnimationLayer& layer, FbxProperty property, const AxisOrder& rotationOrder,
                         const Vector3d& lower, const Vector3d& upper, double weight) {
    const bool isAdditive = layer.blendMode == FbxAnimationLayer::BlendMode::Additive;
    if (property == FbxProperty::Rotation && layer.composesRotations) {
        const Quaterniond from = eulerToQuaternion(lower, rotationOrder);
        const Quaterniond to = eulerToQuaternion(upper, rotationOrder);
        return quaternionToEuler(from.slerp(weight, isAdditive ? from * to : to).normalized(), rotationOrder, lower);
    }
    const double lowerWeight = isAdditive ? 1 : 1 - weight;
    if (property == FbxProperty::Scale && layer.multipliesScales) {
        return raiseScale(lower, lowerWeight).cwiseProduct(raiseScale(upper, weight));
    }
    return lowerWeight * lower + weight * upper;
}

}  // namespace

Result<std::vector<Vector3d>> FbxPropertySampler::sampleProperty(std::span<const FbxDriver> drivers,
                                                                 const Vector3d& restValue,
                                                                 const AxisOrder& rotationOrder) const {
    using enum FbxAnimationLayer::BlendMode;
    std::vector<Vector3d> values(times.size(), restValue);
    for (const FbxDriver& driver : drivers) {
        const FbxAnimationLayer& layer = layers[driver.layer];
        if (layer.blendMode == Override) {
            RT_CHECK(applyDriver(driver, *this, values));
            continue;
        }
        // The components that the driver omits must leave the lower layers unchanged.
        std::vector<Vector3d> upper = values;
        if (layer.blendMode == Additive) {
            const bool isFactor = driver.property == FbxProperty::Scale && layer.multipliesScales;
            std::ranges::fill(upper, Vector3d(Vector3d::Constant(isFactor ? 1 : 0)));
        }
        RT_CHECK(applyDriver(driver, *this, upper));
        std::vector<Vector3d> percents(times.size(), Vector3d(layer.weightPercent, 0, 0));
        if (layer.weightDriver) {
            RT_CHECK(applyDriver(*layer.weightDriver, *this, percents));
        }
        for (size_t sample = 0; sample < values.size(); ++sample) {
            const double weight = std::clamp(percents[sample].x() / 100, 0.0, 1.0);
            values[sample] =
                blendLayerValue(layer, driver.property, rotationOrder, values[sample], upper[sample], weight);
        }
    }
    return values;
}

}  // namespace rigtailor::fbx
