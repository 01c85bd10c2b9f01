#include "core/formats/fbx/FbxTake.h"

#include "core/base/Limits.h"
#include "core/formats/fbx/FbxKeys.h"
#include "core/formats/fbx/FbxNodes.h"
#include "core/formats/fbx/FbxTasks.h"

#include <unordered_map>

namespace rigtailor::fbx {
namespace {

using DrivenProperty = std::pair<const FbxObject*, FbxProperty>;

DrivenProperty getDrivenProperty(const FbxDriver& driver) {
    return {driver.target, driver.property};
}

/// The properties that each curve node drives.
using FbxDrivenProperties = std::unordered_multimap<const FbxObject*, DrivenProperty>;

FbxDrivenProperties findDrivenProperties(const FbxDocument& document) {
    FbxDrivenProperties driven;
    for (const FbxObject& object : document.objects) {
        for (const auto& [input, name] : object.inputs) {
            if (const std::optional<FbxProperty> property = findAnimatableProperty(object, name)) {
                driven.emplace(input, DrivenProperty(&object, *property));
            }
        }
    }
    return driven;
}

/// Checks the key count of `document`. Shared layers and curves count once per reference.
Status checkKeyCount(const FbxDocument& document, const FbxDrivenProperties& driven) {
    std::uint64_t total = 0;
    for (const FbxObject& stack : document.findObjects("AnimationStack")) {
        for (const FbxObject* layer : stack.findInputs("AnimationLayer")) {
            for (const FbxObject* curveNode : layer->findInputs("AnimationCurveNode")) {
                std::uint64_t keyCount = 1;
                for (const FbxConnection& curve : curveNode->inputs) {
                    keyCount += countKeys(*curve.object->record);
                }
                total += keyCount * std::max<size_t>(driven.count(curveNode), 1);
            }
            RT_CHECK(checkLimit(limits::fbxKeys, total, document.location));
        }
    }
    return {};
}

/// Corrects a take whose keys lie outside its time range, which would otherwise be static.
void reconcileKeysWithTimeRange(FbxTake& take) {
    constexpr double millisecond = 1e-3;
    const double firstKey = take.keyTimes.front();
    const double lastKey = take.keyTimes.back();
    // Assimp's exporter treats a converted file's milliseconds as seconds in the keys, but not in the time range.
    if (take.stop > 0 && std::abs(lastKey * millisecond / take.stop - 1) < 1e-3) {
        take.wasRetimed = true;
        take.timeScale = millisecond;
        std::ranges::for_each(take.keyTimes, [&](double& time) { time *= millisecond; });
    } else if (firstKey < lastKey && (firstKey >= take.stop || lastKey <= take.start) && !take.isExtrapolated) {
        take.wasRetimed = true;
        take.start = firstKey;
        take.stop = lastKey;
    }
}

FbxAnimationLayer readAnimationLayer(const FbxObject& object) {
    const double mode = object.getNumber("BlendMode", 0);
    return {.blendMode = static_cast<FbxAnimationLayer::BlendMode>(isIndexBelow(mode, 3) ? static_cast<int>(mode) : 1),
            .composesRotations = object.getNumber("RotationAccumulationMode", 0) == 0,
            .multipliesScales = object.getNumber("ScaleAccumulationMode", 0) == 0,
            .weightPercent = object.getNumber("Weight", 100)};
}

class TakeReader {
public:
    TakeReader(const FbxDocument& document, const FbxDrivenProperties& driven, double framesPerSecond)
        : m_document(document), m_driven(driven), m_framesPerSecond(framesPerSecond) {}

    /// Returns a take without key times if `stack` has no keys.
    Result<FbxTake> read(const FbxObject& stack) && {
        m_take.name = stack.name;
        const std::vector<const FbxObject*> layers = stack.findInputs("AnimationLayer");
        const auto isSolo = [](const FbxObject* layer) { return layer->getNumber("Solo", 0) != 0; };
        const bool hasSoloLayer = std::ranges::any_of(layers, isSolo);
        for (const FbxObject* layer : layers) {
            if (layer->getNumber("Mute", 0) == 0 && (!hasSoloLayer || isSolo(layer) || layer == layers.front())) {
                RT_CHECK(addLayer(*layer, layer == layers.front()));
            }
        }
        std::ranges::stable_sort(m_take.drivers, {}, getDrivenProperty);
        std::ranges::sort(m_take.keyTimes);
        m_take.keyTimes.erase(std::ranges::unique(m_take.keyTimes).begin(), m_take.keyTimes.end());
        m_take.keyTimes.shrink_to_fit();
        if (!m_take.keyTimes.empty()) {
            RT_CHECK(readTimeRange(stack));
        }
        return std::move(m_take);
    }

private:
    Status addLayer(const FbxObject& object, bool isBaseLayer) {
        m_take.layers.push_back(isBaseLayer ? FbxAnimationLayer() : readAnimationLayer(object));
        if (const FbxObject* curveNode = object.findPropertyInput("Weight")) {
            RT_TRY(m_take.layers.back().weightDriver, readDriver(*curveNode, {&object, FbxProperty::LayerWeight}));
        }
        const std::vector<const FbxObject*> curveNodes = object.findInputs("AnimationCurveNode");
        for (const FbxObject* curveNode : curveNodes) {
            for (auto [entry, end] = m_driven.equal_range(curveNode); entry != end; ++entry) {
                if (entry->second.second != FbxProperty::LayerWeight) {
                    RT_TRY(m_take.drivers.emplace_back(), readDriver(*curveNode, entry->second));
                }
            }
        }
        return {};
    }

    Result<FbxDriver> readDriver(const FbxObject& curveNode, const DrivenProperty& driven) {
        FbxDriver driver{driven.first, driven.second, m_take.layers.size() - 1};
        // FBX 7.0 and 7.1 name the curve after the shape.
        const bool isNamedAfterShape = driver.target->record->name == "Shape" && curveNode.record->name != "Channel";
        const std::string scalarName =
            driver.property != FbxProperty::ShapeWeight
                ? std::string("d|Weight")
                : std::format("d|{}", isNamedAfterShape ? driver.target->name : "DeformPercent");
        const std::array<std::string_view, 3> names{
            driver.property > FbxProperty::Scale ? std::string_view(scalarName) : "d|X", "d|Y", "d|Z"};
        for (size_t axis = 0; axis < names.size(); ++axis) {
            const FbxObject* const curve = curveNode.findPropertyInput(names[axis]);
            if (curve != nullptr && countKeys(*curve->record) > 0) {
                RT_TRY(driver.curves[axis], readCurve(*curve->record));
                continue;
            }
            driver.constants[axis] = curveNode.findProperty(names[axis]).getNumber();
            if (!driver.constants[axis] && curve != nullptr && curve->record->name == "Channel") {
                driver.constants[axis] = (*curve->record)["Default"].getNumber();
            }
        }
        return driver;
    }

    Result<FbxCurve> readCurve(const FbxRecord& record) {
        // Most curves of a baked take have the same stored times, which are decoded once.
        const FbxArray* const array = record["KeyTime"].getArray();
        FbxCurve curve{&record};
        auto& keyTimes = array != nullptr ? m_timesByBytes[array->stored] : curve.keyTimes;
        if (!keyTimes || keyTimes->size() != countKeys(record)) {
            RT_TRY(std::vector<double> times, readKeyTimes(record, m_document));
            if (!m_lastTimes || times != *m_lastTimes) {
                m_take.keyTimes.append_range(times);
                m_lastTimes = std::make_shared<const std::vector<double>>(std::move(times));
            }
            keyTimes = m_lastTimes;
        }
        curve.keyTimes = keyTimes;
        m_take.isExtrapolated |= curve.isExtrapolated();
        RT_TRY(const std::vector<double> stepTimes, curve.computeStepTimes(m_framesPerSecond, m_document));
        m_take.keyTimes.append_range(stepTimes);
        return curve;
    }

    Status readTimeRange(const FbxObject& stack) {
        const FbxRecord& version6Range = (*stack.record)["LocalTime"];
        m_take.start =
            stack.getNumber("LocalStart", version6Range.getNumber(0).value_or(0)) / m_document.ticksPerSecond;
        m_take.stop = stack.getNumber("LocalStop", version6Range.getNumber(1).value_or(0)) / m_document.ticksPerSecond;
        // FBX represents infinity as a time of about six years.
        constexpr double maxSeconds = 1e6;
        if (!(m_take.start < m_take.stop && m_take.start > -maxSeconds && m_take.stop < maxSeconds)) {
            m_take.start = m_take.keyTimes.front();
            m_take.stop = m_take.keyTimes.back();
        }
        reconcileKeysWithTimeRange(m_take);
        if (m_take.stop - m_take.start > maxSeconds) {
            return makeMalformedFbxError(m_document.location, "the keys of a clip are weeks apart");
        }
        if (m_take.isExtrapolated && m_take.keyTimes.back() < m_take.stop) {
            m_take.keyTimes.push_back(m_take.stop);
        }
        return {};
    }

    const FbxDocument& m_document;
    const FbxDrivenProperties& m_driven;
    double m_framesPerSecond;
    FbxTake m_take;
    std::map<std::string_view, std::shared_ptr<const std::vector<double>>> m_timesByBytes;
    std::shared_ptr<const std::vector<double>> m_lastTimes;
};

/// The samples after one key: `frameCount` frames that are `frameStride` apart, and then the next key.
struct SampleRun {
    double firstFrame = 0;  ///< Counted from the start of the take.
    double frameStride = 1;
    int frameCount = 0;
    double keyTime = 0;
};

std::vector<SampleRun> computeSampleRuns(const FbxTake& take, double framesPerSecond) {
    // Bounds the sample count when two keys are hours apart. A repeating curve needs every frame.
    const double maxFramesBetweenKeys = take.isExtrapolated ? 1e9 : 1000;
    std::vector<SampleRun> runs;
    for (const double keyTime : take.keyTimes) {
        const double from = (runs.empty() ? take.start : runs.back().keyTime) - take.start;
        const double to = std::min(keyTime, take.stop) - take.start;
        // Closer samples would have equal times after conversion to float.
        const double minInterval = std::max(1e-4, 1e-6 * to);
        if (to - from <= minInterval) {
            continue;
        }
        SampleRun& run = runs.emplace_back(SampleRun{.keyTime = std::min(keyTime, take.stop)});
        // Keys at the frame rate or above need no further samples, even if they lie between frames.
        if (to - from > 1 / framesPerSecond + minInterval) {
            run.firstFrame = std::ceil((from + minInterval) * framesPerSecond);
            const double frameCount = std::floor((to - minInterval) * framesPerSecond) - run.firstFrame + 1;
            run.frameStride =
                std::max({1.0, std::ceil(frameCount / maxFramesBetweenKeys), std::ceil(minInterval * framesPerSecond)});
            run.frameCount = static_cast<int>(std::max(0.0, std::ceil(frameCount / run.frameStride)));
        }
    }
    return runs;
}

}  // namespace

std::optional<FbxProperty> findAnimatableProperty(const FbxObject& object, std::string_view name) {
    if (const auto* const channel = std::ranges::find(fbxChannelNames, name);
        channel != fbxChannelNames.end() && object.hasType("Model")) {
        return static_cast<FbxProperty>(channel - fbxChannelNames.begin());
    }
    if (name == "DeformPercent" && object.hasType("Deformer", "BlendShapeChannel")) {
        return FbxProperty::ShapeWeight;
    }
    return name == "Weight" && object.hasType("AnimationLayer") ? std::optional(FbxProperty::LayerWeight)
                                                                : std::nullopt;
}

std::span<const FbxDriver> FbxTake::findDrivers(const FbxObject* target, FbxProperty property) const {
    return std::ranges::equal_range(drivers, DrivenProperty(target, property), {}, getDrivenProperty);
}

std::uint64_t FbxTake::countSamples(double framesPerSecond) const {
    std::uint64_t count = 1;
    for (const SampleRun& run : computeSampleRuns(*this, framesPerSecond)) {
        count += run.frameCount + 1;
    }
    return count;
}

std::vector<double> FbxTake::computeSampleTimes(double framesPerSecond) const {
    std::vector<double> times{start};
    for (const SampleRun& run : computeSampleRuns(*this, framesPerSecond)) {
        for (int index = 0; index < run.frameCount; ++index) {
            times.push_back(start + (run.firstFrame + index * run.frameStride) / framesPerSecond);
        }
        times.push_back(run.keyTime);
    }
    return times;
}

Result<std::vector<FbxTake>> readFbxTakes(const FbxDocument& document, double framesPerSecond, const JobControl& job) {
    const FbxDrivenProperties driven = findDrivenProperties(document);
    RT_CHECK(checkKeyCount(document, driven));
    std::vector<const FbxObject*> stacks;
    for (const FbxObject& stack : document.findObjects("AnimationStack")) {
        stacks.push_back(&stack);
    }
    std::vector<FbxTake> takes(stacks.size());
    RT_CHECK(runJobTasks(stacks.size(), job, "Reading clips", [&](size_t index) {
        return assignResult(takes[index], TakeReader(document, driven, framesPerSecond).read(*stacks[index]));
    }));
    std::erase_if(takes, [](const FbxTake& take) { return take.keyTimes.empty() || take.drivers.empty(); });
    return takes;
}

}  // namespace rigtailor::fbx
