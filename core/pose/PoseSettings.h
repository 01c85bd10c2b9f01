#pragma once

#include "core/base/Schema.h"
#include "core/math/Transform.h"

#include <variant>

/// The settings of the pose layers; their schemas give meanings and ranges. Lengths are in meters and angles in
/// degrees. A bone is identified by its role or its name.
namespace rigtailor::pose {

constexpr float maxAnchorOffset = 5;  ///< The limit of each component of an `offset`.

using LimbNames = std::vector<std::string>;  ///< Root, middle and tip.

struct ClipBlendSettings {
    std::string clip;
    float weight = 0.5F;
    bool syncsPhase = false;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct StepSettings {
    float rise = 0.15F;
    float run = 0.3F;
    float heading = 0;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct GroundSettings {
    Vector3f point = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitY();  ///< Need not be normalized.
    std::optional<StepSettings> steps;
    std::string mesh;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct FootIkSettings {
    float weight = 1;
    float smoothing = 12;
    float maxAdjust = 0.45F;
    GroundSettings ground;
    std::string pelvis = "hips";
    LimbNames leftLeg{"leftUpperLeg", "leftLowerLeg", "leftFoot"};
    LimbNames rightLeg{"rightUpperLeg", "rightLowerLeg", "rightFoot"};
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

/// The defaults are those of the right hand.
struct HandSettings {
    bool isEnabled = true;
    std::optional<Vector3f> target;
    std::vector<std::string> sockets{"grip_right"};
    std::string fallbackBone;
    Vector3f offset = Vector3f::Zero();
    Vector3f rotation = Vector3f::Zero();
    std::optional<float> rotationWeight;
    Vector3f pole{0.3F, -0.4F, -0.15F};
    bool stretches = false;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct HandIkSettings {
    float weight = 1;
    float smoothing = 10;
    HandSettings left{.sockets = {"grip_left"}, .fallbackBone = "rightHand"};
    std::optional<HandSettings> right;
    LimbNames leftArm{"leftUpperArm", "leftLowerArm", "leftHand"};
    LimbNames rightArm{"rightUpperArm", "rightLowerArm", "rightHand"};
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct AttachedPropSettings {
    std::string model = "rifle";
    std::string bone = "rightHand";
    Vector3f offset = Vector3f::Zero();
    Vector3f rotation = Vector3f::Zero();
    float scale = 1;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

/// A point; "camera", "aim" or a node's name; or the asset ID of another model.
using LookTargetSetting = std::variant<Vector3f, std::string, int>;

struct LookTarget {
    enum class Kind { None, Point, Camera, Aim, Node, OtherModel };

    Kind kind = Kind::None;
    Vector3f point = Vector3f::Zero();
    std::string node;
    int otherModel = 0;  ///< The asset ID of the target model.

    static LookTarget fromSetting(const std::optional<LookTargetSetting>& setting);
};

struct LookBoneWeight {
    std::string bone;
    float weight = 0.2F;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct LookAtSettings {
    float weight = 1;
    std::optional<LookTargetSetting> target;
    float maxYaw = 70;
    float maxPitch = 45;
    float behindFalloff = 50;
    float smoothing = 8;
    float range = 25;
    std::vector<LookBoneWeight> chain{
        {"spine", 0.15F}, {"chest", 0.15F}, {"upperChest", 0.1F}, {"neck", 0.25F}, {"head", 0.35F}};
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct TorsoSettings {
    float twist = 0;
    float lean = 0;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct RootMotionSettings {
    std::vector<std::string> clips;
    std::string bone = "hips";
    bool extractsYaw = false;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

struct Notify {
    double normalizedTime = 0.5;
    std::string name;
    std::string sound;
    ExplicitKeys explicitKeys;

    static const Schema& getSchema();
};

enum class MontageMask { Full, Upper, Arms, Custom };

struct MontageSettings {
    std::string id;
    std::string clip;
    std::optional<double> start;
    MontageMask mask = MontageMask::Full;
    std::vector<std::string> maskRoots;
    double blendIn = 0.15;
    double blendOut = 0.2;
    double speed = 1;
    bool hasRootMotion = false;
    bool releasesHands = false;
    bool isInterruptible = true;
    std::vector<Notify> notifies;
    ExplicitKeys explicitKeys;

    const std::string& getId() const { return id.empty() ? clip : id; }

    static const Schema& getSchema();
};

/// Overrides of a socket; unset members keep their measured values.
struct SocketSettings {
    std::string name;
    std::string bone;
    std::optional<Vector3f> offset;
    std::optional<Vector3f> rotation;
    std::optional<float> size;
    std::optional<float> height;
    std::optional<float> spacing;
    std::string model;

    bool operator==(const SocketSettings&) const = default;
    static const Schema& getSchema();
};

struct PoseSettings {
    std::optional<ClipBlendSettings> blend;
    std::vector<MontageSettings> montages;
    RootMotionSettings rootMotion;
    std::optional<TorsoSettings> torso;
    std::optional<FootIkSettings> footIk;
    std::optional<LookAtSettings> lookAt;
    std::optional<HandIkSettings> handIk;
    std::optional<AttachedPropSettings> prop;
    std::vector<SocketSettings> sockets;

    static const Schema& getSchema();
};

/// Validates the ranges and model-independent constraints of `settings`.
Status validatePoseSettings(const PoseSettings& settings, const SourceLocation& location = {});
Result<PoseSettings> parsePoseSettings(const Json& object, const SourceLocation& location = {});

/// Returns `settings` with `transform` applied to each file path.
PoseSettings transformPosePaths(const PoseSettings& settings, const PathTransform& transform);

/// Returns the entry of `settings` for the socket `name`, or one without overrides.
SocketSettings getSocketEntry(const PoseSettings& settings, const std::string& name);

/// Replaces or appends the entry for the socket `name`. Removes it if `entry` has no overrides.
void replaceSocketEntry(PoseSettings& settings, const std::string& name, const SocketSettings& entry);

/// Converts between a quaternion and Euler angles in degrees, applied in the order X, Y, Z.
Quaternionf eulerToQuaternion(const Vector3f& degrees);
Vector3f quaternionToEuler(const Quaternionf& rotation);

/// Rounds a computed `vector` to the five decimals that settings store.
Vector3f roundVector(const Vector3f& vector);

}  // namespace rigtailor::pose
