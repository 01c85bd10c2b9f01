#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"

#include <bit>
#include <numeric>

namespace rigtailor::test {
namespace {

/// Formats the attributes shared by all keys. ASCII FBX stores each float as the integer with the same bit pattern.
std::string formatKeyAttributes(double flags, float first = 0, float second = 0, double thirdBits = 0) {
    const auto toBits = [](float value) { return static_cast<double>(std::bit_cast<std::int32_t>(value)); };
    return formatFbxArray("KeyAttrFlags", {flags}) +
           formatFbxArray("KeyAttrDataFloat", {toBits(first), toBits(second), thirdBits, 0}) +
           formatFbxArray("KeyAttrRefCount", {100});
}

/// Returns the value at `seconds` of a curve with one key per second, from 0, in a take from -4 to 6 seconds.
float evaluateCurve(const std::vector<double>& values, const std::string& attributes, float seconds) {
    std::vector<double> times(values.size());
    std::ranges::iota(times, 0);
    FbxBuilder file;
    file.addCurve(file.addNode("Hip", 0), "Lcl Translation", "X", times, values, attributes);
    const std::string stack = "Move\", \"\" {";
    const std::string range =
        formatFbxProperty("LocalStart", "-184744632000") + formatFbxProperty("LocalStop", "277116948000");
    return ImportResult("a.fbx", replaceFirst(file.toAscii(), stack, stack + formatFbxProperties(range)))
        .getJoint("Hip", seconds + 4)
        .x();
}

/// Returns the position of a child 1 m along X from a joint with `property` in a base layer and an upper layer.
Vector3f blendLayers(const std::string& layerProperties, const char* property, const char* lowerAxis, double lower,
                     const char* upperAxis, double upper) {
    FbxBuilder file;
    const int hip = file.addNode("Hip", 0);
    file.addNode("Tip", hip, formatFbxProperty("Lcl Translation", "1,0,0"));
    file.addCurve(hip, property, lowerAxis, {0, 1}, {lower, lower});
    file.startLayer(layerProperties);
    file.addCurve(hip, property, upperAxis, {0, 1}, {upper, upper});
    return ImportResult("a.fbx", file.toAscii()).getJoint("Tip", 1);
}

}  // namespace

class FbxCurveTest : public QObject {
    Q_OBJECT
private slots:
    void evaluatesUserTangents() {
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x408), 0.2F), 0.104, 1e-4);
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x408, 0, 3), 0.5F), 0.125, 1e-4);
        // With tangent weights 1 and 0, the Bezier parameter 1/2 maps to time 1/2 + 3/8.
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x3000408, 0, 0, 9999), 0.875F), 0.5, 0.01);
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x2), 0.9F), 0, 1e-4);
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x102), 0.1F), 1, 1e-4);
    }

    /// The midpoint of a one-second segment is the mean of its keys plus an eighth of the difference of its slopes.
    void evaluatesAutoAndTcbTangents() {
        const std::vector<double> values{0, 1, 9};
        RT_COMPARE_NEAR(evaluateCurve(values, formatKeyAttributes(0x108), 0.5F), 0.5 + (1 - 4.5) / 8, 1e-4);
        // A bias of 100% selects the slope toward the next key.
        RT_COMPARE_NEAR(evaluateCurve(values, formatKeyAttributes(0x108, 100, -100), 0.5F), 0.5 + (1 - 8.0) / 8, 1e-4);
        // Progressive clamping flattens the ends, and limits a slope to three times the flatter chord.
        RT_COMPARE_NEAR(evaluateCurve(values, formatKeyAttributes(0x6108), 0.5F), 0.5 + (0 - 3.0) / 8, 1e-4);
        RT_COMPARE_NEAR(evaluateCurve(values, formatKeyAttributes(0x208, 0.5F), 0.5F), 0.5 + (0.5 - 2.25) / 8, 1e-4);
    }

    void samplesFramesBetweenOffGridKeys() {
        FbxBuilder file;
        file.addCurve(file.addNode("Hip", 0), "Lcl Translation", "X", {0, 0.05, 0.175, 0.3}, {0, 0, 1, 0},
                      formatKeyAttributes(0x408));
        const ImportResult imported("a.fbx", file.toAscii());
        for (int frame = 2; frame <= 5; ++frame) {
            const double fraction = (frame / 30.0 - 0.05) / 0.125;
            RT_COMPARE_NEAR(imported.getJoint("Hip", frame / 30.0F).x(), fraction * fraction * (3 - 2 * fraction),
                            1e-4);
        }
        RT_COMPARE_NEAR(imported.getJoint("Hip", 0.175F).x(), 1, 1e-4);
    }

    void holdsSteppedValuesBetweenFrames() {
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x2), 0.99F), 0, 1e-4);
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x2), 1), 1, 1e-3);
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x102), 0), 0, 1e-3);
        RT_COMPARE_NEAR(evaluateCurve({0, 1}, formatKeyAttributes(0x102), 0.01F), 1, 1e-4);
    }

    void extrapolatesCurves() {
        const std::vector<std::tuple<char, int, double, double>> cases{{'C', -1, 0, 1},      {'K', -1, -2.2, 3.2},
                                                                       {'R', -1, 0.8, 0.2},  {'M', -1, 0.2, 0.8},
                                                                       {'A', -1, -2.2, 3.2}, {'A', 1, -1, 2}};
        for (const auto& [mode, count, before, after] : cases) {
            const std::string attributes =
                std::format("Pre-Extrapolation: {{\nType: {0}\nRepetition: {1}\n}}\nPost-Extrapolation: {{\nType: "
                            "{0}\nRepetition: {1}\n}}\n",
                            mode, count);
            RT_COMPARE_NEAR(evaluateCurve({0, 1}, attributes, -2.2F), before, 1e-4);
            RT_COMPARE_NEAR(evaluateCurve({0, 1}, attributes, 3.2F), after, 1e-4);
        }
    }

    void blendsAnimationLayers() {
        const std::string half = formatFbxProperty("Weight", "50");
        RT_COMPARE_POINT(blendLayers(half, "Lcl Translation", "Y", 2, "Y", 6), 1, 5, 0);
        RT_COMPARE_POINT(blendLayers(formatFbxProperty("BlendMode", "1"), "Lcl Translation", "Y", 2, "Y", 6), 1, 6, 0);
        RT_COMPARE_POINT(blendLayers(half + formatFbxProperty("BlendMode", "2"), "Lcl Translation", "Y", 2, "Y", 6), 1,
                         4, 0);
        RT_COMPARE_POINT(blendLayers(formatFbxProperty("Mute", "1"), "Lcl Translation", "Y", 2, "Y", 6), 1, 2, 0);
        RT_COMPARE_POINT(blendLayers(half, "Lcl Scaling", "X", 2, "X", 9), 6, 0, 0);
        const std::string threeQuarters = formatFbxProperty("Weight", "75");
        const std::string perChannel = threeQuarters + formatFbxProperty("RotationAccumulationMode", "1");
        RT_COMPARE_POINT(blendLayers(threeQuarters, "Lcl Rotation", "X", 90, "Z", 120), 0, 0, 1);
        RT_COMPARE_POINT(blendLayers(perChannel, "Lcl Rotation", "X", 90, "Z", 120), 0, 1, 0);
    }

    void playsUpperLayerWithAnimatedWeight() {
        FbxBuilder file;
        const int hip = file.addNode("Hip", 0, formatFbxProperty("Lcl Translation", "1,0,0"));
        file.startLayer();
        const int layer = file.startLayer();
        file.addCurve(hip, "Lcl Translation", "X", {0, 1}, {4, 4});
        file.addCurve(layer, "Weight", "Weight", {0, 1}, {0, 100});
        const ImportResult imported("a.fbx", file.toBinary());
        RT_COMPARE_POINT(imported.getJoint("Hip", 0.5F), 3, 0, 0);
        QVERIFY(imported.diagnostics.empty() && imported->unreadFeatures.empty());
    }
};

RT_TEST_CLASS(FbxCurveTest);

}  // namespace rigtailor::test

#include "FbxCurveTest.moc"
