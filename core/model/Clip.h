#pragma once

#include "core/model/Skeleton.h"

namespace rigtailor::inline model {

enum class Interpolation { Step, Linear, CubicSpline };

/// The keys of one animated value. Outside the key range it has the first or last value.
template <class Value>
struct Track {
    std::vector<float> times;   ///< Seconds, ascending. Empty if the value is not animated.
    std::vector<Value> values;  ///< One per key; three for CubicSpline: in-tangent, value, out-tangent.
    Interpolation interpolation = Interpolation::Linear;
};

struct BoneTracks {
    BoneIndex bone = noBone;
    Track<Vector3f> translation;
    Track<Quaternionf> rotation;
    Track<Vector3f> scale;
};

struct MorphTrack {
    int mesh = 0;
    int morph = 0;
    Track<float> weight;
};

/// An animation that starts at time 0.
struct Clip {
    std::string name;
    float duration = 0;             ///< Seconds; 0 for a single pose.
    float framesPerSecond = 30;     ///< For stepping and frame numbers; keys need not lie on frames.
    std::vector<BoneTracks> bones;  ///< At most one entry per bone.
    std::vector<MorphTrack> morphs;
    FormatDataPointer formatData;
};

}  // namespace rigtailor::inline model
