#pragma once

#include "core/formats/assimp/worker/ColladaIndex.h"

namespace rigtailor::assimp {

/// The data of a COLLADA `<sampler>`.
struct ColladaCurve {
    std::vector<double> times;   ///< Seconds, in ascending order; at least one.
    std::vector<double> values;  ///< `componentCount` per key.
    size_t componentCount = 1;
    std::vector<std::string> interpolations;  ///< Per key; empty for linear.
    std::vector<double> inTangents;           ///< Per value, a control point's time and value, or only its value.
    std::vector<double> outTangents;
};

/// Returns `std::nullopt` if the sampler has no keys.
Result<std::optional<ColladaCurve>> readColladaCurve(XmlNode sampler, const ColladaIndex& index);

/// Returns a linear approximation of `curve` in [`start`, `end`], shifted to start at 0.
Result<ColladaCurve> bakeColladaCurve(const ColladaCurve& curve, double start, double end);

}  // namespace rigtailor::assimp
