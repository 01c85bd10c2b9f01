#pragma once

#include "core/base/JobControl.h"
#include "core/formats/fbx/FbxDriver.h"

namespace rigtailor::fbx {

/// An animation stack, reduced to the drivers of transforms and blend shapes.
struct FbxTake {
    std::string name;
    std::vector<FbxAnimationLayer> layers;  ///< From the lowest to the highest.
    std::vector<FbxDriver> drivers;         ///< Sorted by target, then property, then layer.
    /// The distinct times of all keys and of the ramps that replace steps, in seconds on the file's timeline.
    std::vector<double> keyTimes;
    double start = 0;
    double stop = 0;
    double timeScale = 1;         ///< Converts the times of curves to the file's timeline.
    bool wasRetimed = false;      ///< True if the key times did not match the declared time range.
    bool isExtrapolated = false;  ///< True if a curve keeps changing outside its keys.

    std::span<const FbxDriver> findDrivers(const FbxObject* target, FbxProperty property) const;

    /// Returns the key times and the frame times between them. Never empty; the last may precede `stop`.
    std::vector<double> computeSampleTimes(double framesPerSecond) const;
    std::uint64_t countSamples(double framesPerSecond) const;
};

/// Returns the property of `object` that is named `name`, if clips can animate it.
std::optional<FbxProperty> findAnimatableProperty(const FbxObject& object, std::string_view name);

/// Returns the takes that have at least one key.
Result<std::vector<FbxTake>> readFbxTakes(const FbxDocument& document, double framesPerSecond, const JobControl& job);

}  // namespace rigtailor::fbx
