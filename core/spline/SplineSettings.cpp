#include "core/spline/SplineSettings.h"

#include "core/base/SchemaTable.h"

namespace rigtailor::spline {
namespace {

Field<SplineOptions> describeExtraNodes() {
    Field<SplineOptions> field = describeField(&SplineOptions::extraNodes, "add_nodes", "Extra nodes",
                                               "Names of more nodes between each control's root and the control")
                                     .childLabels({"One name", "Several"});
    Schema& list = field.schema.children.back();
    list.maximum = 4;
    list.children.front().label = "One name";
    return field;
}

Field<SparsePose> describeControlList(ControlKind kind, const char* label, const char* help) {
    return describeField<SparsePose>([kind](SparsePose& pose) -> auto& { return pose.controls[kind]; },
                                     getControlKey(kind), label, help);
}

}  // namespace

RT_SCHEMA(
    SplineOptions,
    describeField(&T::chain, "chain", "Chain", "A model's first and last bone, instead of numbers, root and transform")
        .count(2, 2)
        .childLabels({"One name"}),
    describeField(&T::mergesBones, "merge_bones", "Merge coincident bones",
                  "A bone at its parent's position shares its FK control instead of causing an error"),
    describeField(&T::templateCount, "numbers", "FK controls", "The template's joints, each an FK control")
        .range(2, maxFkControls),
    describeField(&T::templateRoot, "root", "Root", "The position of the first joint").range(-10'000, 10'000, "m"),
    describeField(&T::templateStep, "transform", "Step", "The offset between consecutive joints; not zero")
        .range(-1000, 1000, "m"),
    describeField(&T::ikCount, "iks", "IK controls", "The number of IK controls on the FK curve").range(2, 64),
    describeField(&T::jointCount, "bones", "Skin joints",
                  "Skin joints; not 1. 0 gives twice the FK controls, minus one")
        .range(0, 256),
    describeField(&T::spacing, "bone_length", "Spacing",
                  "Skin joints are uniform in parameter, uniform in arc length, or follow the FK controls")
        .values({"parametric", "equal", "cvs"}),
    describeField(&T::ikKeepsParameter, "uniform_ik", "Uniform IK",
                  "IK controls keep their parameter on the FK curve; if off, their normalized arc length"),
    describeField(&T::easing, "fk_easing", "FK easing",
                  "The first or the last FK control also drives the adjacent control point, and so rotates that end. "
                  "Needs 3 FK controls, or 4 for both ends")
        .values({"off", "in", "out", "in-out"}),
    describeField(&T::stretchesByDefault, "default_stretch", "Stretch by default",
                  "A pose that does not give stretch has 1 instead of 0"),
    describeField(&T::tweakers, "tweakers", "Tweakers",
                  "One more control on each skin joint. A chained one is the parent of the next")
        .values({"off", "chained", "unchained"}),
    describeField(&T::orientation, "orient", "Orientation",
                  "Controls aim along the chain, or copy the template's rotations")
        .values({"auto", "copy"}),
    describeField(&T::aimAxis, "aim", "Aim axis", "The axis that points at the next joint").values({"x", "y", "z"}),
    describeField(&T::upAxis, "up", "Up axis", "The second axis; not the same as aim").values({"x", "y", "z"}),
    describeField(&T::upDirection, "up_dir", "Up direction",
                  "Where the up axis points; auto is the normal of the chain's bends")
        .values({"auto", "+x", "-x", "+y", "-y", "+z", "-z"}),
    describeField(&T::bendNormal, "up_auto", "Up from bend", "Which bend gives that normal")
        .values({"average", "each", "first", "last"}),
    describeField(&T::rotateOrder, "rotate_order", "Rotate order",
                  "The first axis is applied first; auto is aim, up, then the third")
        .values({"auto", "xyz", "yzx", "zxy", "xzy", "yxz", "zyx"}),
    describeField(&T::addsPoseNodes, "do_pose", "Pose nodes", "Adds a node named pose above each control"),
    describeExtraNodes(),
    describeField(&T::inheritsScale, "parent_scale", "Inherit scale",
                  "Child controls inherit their parent control's scale"),
    describeField(&T::flipsControls, "flip_orient", "Flip controls",
                  "Rotates each control's root 180 degrees about X, for a mirrored side"))

RT_SCHEMA(ControlPose,
          describeField(&T::offsetInModel, "translate", "Move", "An offset in model space").range(-10'000, 10'000, "m"),
          describeField(&T::degrees, "rotate", "Rotate", "About the control's local X, Y and Z")
              .range(-3600, 3600, "degrees"),
          describeField(&T::scale, "scale", "Scale", "Along the control's local X, Y and Z").range(0.01, 100))

RT_SCHEMA(SplinePose,
          describeField(&T::stretch, "stretch", "Stretch", "How much bones change length to reach the last IK control")
              .range(0, 1),
          describeField(&T::squash, "squash", "Squash", "How much stretched bones preserve their volume").range(0, 1),
          describeField(&T::slide, "slide", "Slide",
                        "With stretch, moves inner joints toward the base (-1) or the tip (1)")
              .range(-1, 1),
          describeField(&T::twistDegrees, "twist", "Twist", "A right-handed roll that increases from joint to joint")
              .range(-720, 720, "degrees"),
          describeField(&T::baseTwistDegrees, "twist_offset_base", "Base twist", "Additional roll at the base")
              .range(-720, 720, "degrees"),
          describeField(&T::tipTwistDegrees, "twist_offset_tip", "Tip twist", "Additional roll at the tip")
              .range(-720, 720, "degrees"))

RT_SCHEMA(SparseControl,
          describeField(&T::index, "index", "Index", "The zero-based control index").range(0, 255).required(),
          flattenFields(&T::pose))

RT_SCHEMA(SparsePose, flattenFields(&T::attributes),
          describeControlList(ControlKind::Fk, "FK controls",
                              "The FK controls that are not at rest. Each is the parent of the next"),
          describeControlList(ControlKind::Ik, "IK controls", "The IK controls that are not at rest"),
          describeControlList(ControlKind::Tweak, "Tweakers", "The tweakers that are not at rest"))

RT_SCHEMA(SparseKey, describeField(&T::frame, "frame", "Frame", "The key's frame").range(0, maxSplineFrame).required(),
          describeField(&T::pose, "pose", "Pose", "The complete pose at that frame"))

RT_SCHEMA(SplineSettings, flattenFields(&T::options),
          describeField(&T::interpolation, "interpolation", "Interpolation",
                        "Smooth eases in and out, and never overshoots a key's value")
              .values({"smooth", "linear"}),
          describeField(&T::framesPerSecond, "fps", "Frame rate", "Frames per second").range(1, 240),
          describeField(&T::clipName, "clip", "Clip name", "The name of the baked clip"),
          describeField(&T::bakesRigNodes, "bake_rig", "Bake the rig's nodes",
                        "A glTF also contains the controls and, for a model, the skin joints"),
          describeField(&T::pose, "pose", "Pose", "The pose of a rig without keys"),
          describeField(&T::keys, "keys", "Keys", "Poses on the timeline"))

std::optional<Vector3d> SplineOptions::getUpInModel() const {
    const int index = static_cast<int>(upDirection) - 1;
    return index < 0 ? std::nullopt : std::optional<Vector3d>(Vector3d::Unit(index / 2) * (index % 2 == 0 ? 1 : -1));
}

AxisOrder SplineOptions::getAxisOrder() const {
    static constexpr std::array<AxisOrder, 6> orders{
        {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}}};
    return rotateOrder == RotateOrder::Automatic ? AxisOrder{aimAxis, upAxis, 3 - aimAxis - upAxis}
                                                 : orders[static_cast<size_t>(rotateOrder) - 1];
}

std::vector<std::string> SplineOptions::getNodesAboveControl() const {
    std::vector<std::string> names(addsPoseNodes ? 1 : 0, "pose");
    if (extraNodes) {
        std::visit([&](const auto& added) { names.append_range(std::vector<std::string>{added}); }, *extraNodes);
    }
    return names;
}

Status validateSplineSettings(const SplineSettings& settings, const SourceLocation& location,
                              Diagnostics& diagnostics) {
    const SplineOptions& options = settings.options;
    if (options.aimAxis == options.upAxis) {
        return makeError("spline.aim-is-up", location,
                         "Aim axis ('aim') and Up axis ('up') are both {}. Choose two different axes.",
                         "xyz"[options.aimAxis]);
    }
    if (options.jointCount == 1) {
        return makeError("spline.too-few-joints", location,
                         "Skin joints ('bones') is 1, but a chain needs 2 or more. 0 chooses the number.");
    }
    for (std::set<std::string> usedNames{"", "root"}; const std::string& name : options.getNodesAboveControl()) {
        if (!usedNames.insert(name).second) {
            return makeError("spline.node-name", location,
                             "Extra nodes ('add_nodes') cannot contain '{}': each node needs a unique name.", name);
        }
    }
    const auto reportUnused = [&](const char* key, const char* overridingKey, bool isOverridden) {
        if (isOverridden && settings.explicitKeys.contains(key)) {
            diagnostics.push_back(makeWarning("spline.unused-setting", location,
                                              "'{}' has no effect with '{}'. Remove one of them.", key, overridingKey));
        }
    };
    for (const char* key : {"numbers", "root", "transform"}) {
        reportUnused(key, "chain", !options.chain.empty());
    }
    reportUnused("pose", "keys", !settings.keys.empty());
    return {};
}

}  // namespace rigtailor::spline
