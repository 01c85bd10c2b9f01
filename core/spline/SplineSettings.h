#pragma once

#include "core/base/Schema.h"
#include "core/math/EulerAngles.h"

#include <Eigen/Geometry>

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace rigtailor::spline {

inline constexpr int maxFkControls = 128;
inline constexpr int maxSplineFrame = 10'000;

enum class JointSpacing { Parametric, Equal, Controls };
enum class FkEasing { Off, In, Out, InOut };
enum class Tweakers { Off, Chained, Unchained };
enum class BendNormal { Average, Each, First, Last };
enum class ControlOrientation { Automatic, Copy };
enum class UpDirection { Automatic, PositiveX, NegativeX, PositiveY, NegativeY, PositiveZ, NegativeZ };
enum class RotateOrder { Automatic, Xyz, Yzx, Zxy, Xzy, Yxz, Zyx };
enum class KeyInterpolation { Smooth, Linear };
/// Unscoped, because it indexes vectors.
enum LocalAxis : int { LocalX, LocalY, LocalZ };

/// The build options of a rig. The schema defines their meanings and ranges. Callers must validate the values against
/// the schema and with `validateSplineSettings`.
struct SplineOptions {
    std::vector<std::string> chain;  ///< A model's first and last bone; if empty, the `template*` members apply.
    int templateCount = 5;
    Vector3d templateRoot = Vector3d::Zero();
    Vector3d templateStep{0, 0.25, 0};
    int ikCount = 3;
    int jointCount = 0;
    JointSpacing spacing = JointSpacing::Controls;
    bool ikKeepsParameter = true;
    FkEasing easing = FkEasing::Off;
    bool stretchesByDefault = false;
    Tweakers tweakers = Tweakers::Off;
    ControlOrientation orientation = ControlOrientation::Automatic;
    LocalAxis aimAxis = LocalY;
    LocalAxis upAxis = LocalZ;
    UpDirection upDirection = UpDirection::Automatic;
    BendNormal bendNormal = BendNormal::Average;
    RotateOrder rotateOrder = RotateOrder::Automatic;
    bool addsPoseNodes = false;
    std::optional<std::variant<std::string, std::vector<std::string>>> extraNodes;
    bool inheritsScale = false;
    bool flipsControls = false;
    bool mergesBones = false;

    /// Returns the model-space up direction, or `std::nullopt` if it is automatic.
    std::optional<Vector3d> getUpInModel() const;
    AxisOrder getAxisOrder() const;
    /// Returns the names of a control's ancestor nodes, ordered from the root to the control.
    std::vector<std::string> getNodesAboveControl() const;
    static const Schema& getSchema();
};

struct ControlPose {
    Vector3d offsetInModel = Vector3d::Zero();
    Vector3d degrees = Vector3d::Zero();  ///< Euler angles about the control's local X, Y and Z.
    Vector3d scale = Vector3d::Ones();

    bool operator==(const ControlPose&) const = default;
    static const Schema& getSchema();
};

enum class ControlKind { Fk, Ik, Tweak };
inline constexpr std::array controlKinds{ControlKind::Fk, ControlKind::Ik, ControlKind::Tweak};

/// Returns "fk", "ik" or "tweak": the JSON key of `kind`.
inline const char* getControlKey(ControlKind kind) {
    return std::array{"fk", "ik", "tweak"}[static_cast<size_t>(kind)];
}

/// A list for each kind of control.
template <class Item>
struct ControlLists {
    std::vector<Item> fk;
    std::vector<Item> ik;
    std::vector<Item> tweak;

    const std::vector<Item>& operator[](ControlKind kind) const {
        return *std::array{&fk, &ik, &tweak}[static_cast<size_t>(kind)];
    }
    std::vector<Item>& operator[](ControlKind kind) { return *std::array{&fk, &ik, &tweak}[static_cast<size_t>(kind)]; }
};

struct SplinePose {
    double stretch = 0;
    double squash = 0;
    double slide = 0;
    double twistDegrees = 0;
    double baseTwistDegrees = 0;
    double tipTwistDegrees = 0;
    ControlLists<ControlPose> controls;  ///< Controls past the end of a list are at rest.

    ControlPose getControl(ControlKind kind, size_t index) const {
        return index < controls[kind].size() ? controls[kind][index] : ControlPose();
    }

    /// Returns a mutable reference to control `index` of `kind`, resizing the list if `index` is out of range.
    ControlPose& editControl(ControlKind kind, size_t index) {
        controls[kind].resize(std::max(controls[kind].size(), index + 1));
        return controls[kind][index];
    }

    /// Describes only the scalar attributes.
    static const Schema& getSchema();
};

/// The scalar attributes of a pose, with their JSON keys.
inline constexpr std::array<std::pair<const char*, double SplinePose::*>, 6> poseAttributes{{
    {"stretch", &SplinePose::stretch},
    {"squash", &SplinePose::squash},
    {"slide", &SplinePose::slide},
    {"twist", &SplinePose::twistDegrees},
    {"twist_offset_base", &SplinePose::baseTwistDegrees},
    {"twist_offset_tip", &SplinePose::tipTwistDegrees},
}};

struct SplineKey {
    int frame = 0;
    SplinePose pose;
};

struct SplineAnimation {
    SplinePose staticPose;        ///< Used while `keys` is empty.
    std::vector<SplineKey> keys;  ///< Sorted by ascending frame.
    double framesPerSecond = 30;
    bool isSmooth = true;
    std::string clipName = "spline";
};

/// The serialized form of a control's pose, also used as a partial update. It specifies the members that differ from
/// their defaults or are in `explicitKeys`.
struct SparseControl {
    int index = 0;
    ControlPose pose;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

/// Like `SparseControl`, for a whole pose.
struct SparsePose {
    SplinePose attributes;  ///< Its `controls` are unused.
    ControlLists<SparseControl> controls;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct SparseKey {
    int frame = 0;
    SparsePose pose;

    static const Schema& getSchema();
};

/// A rig as the project or a settings file stores it. SparsePoses.h converts its poses.
struct SplineSettings {
    SplineOptions options;
    KeyInterpolation interpolation = KeyInterpolation::Smooth;
    double framesPerSecond = SplineAnimation().framesPerSecond;
    std::string clipName = SplineAnimation().clipName;
    bool bakesRigNodes = true;
    SparsePose pose;
    std::vector<SparseKey> keys;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

/// Validates the template-independent constraints of `settings`. Reports unused keys in `diagnostics`.
Status validateSplineSettings(const SplineSettings& settings, const SourceLocation& location, Diagnostics& diagnostics);

}  // namespace rigtailor::spline
