#include "core/base/SchemaTable.h"
#include "core/pose/PoseSettings.h"

namespace rigtailor::pose {
namespace {

template <class Owner>
Field<Owner> describeLayerWeight(float Owner::* member) {
    return describeField(member, "weight", "Weight", "The blend weight of the layer").range(0, 1);
}

template <class Owner>
Field<Owner> describeSmoothing(float Owner::* member, const char* help) {
    return describeField(member, "smoothing", "Smoothing", help).range(0.1, 100, "/s");
}

template <class Owner, class Value>
Field<Owner> describeOffset(Value Owner::* member, const char* help) {
    return describeField(member, "offset", "Offset", help).range(-maxAnchorOffset, maxAnchorOffset, "m");
}

template <class Owner, class Value>
Field<Owner> describeRotation(Value Owner::* member) {
    return describeField(member, "rotation", "Rotation", "About X, Y and Z of the same frame, in that order")
        .range(-360, 360, "degrees");
}

template <class Owner>
Field<Owner> describeLimb(LimbNames Owner::* member, const char* key, const char* label) {
    return describeField(member, key, label, "The limb's three joints, from root to tip")
        .as(ValueType::Bone)
        .count(3, 3)
        .childLabels({"Bone"});
}

/// The suggestions must name every built-in prop, because any other value is resolved as a path.
template <class Owner>
Field<Owner> describePropModel(std::string Owner::* member, const char* label, const char* help) {
    return describeField(member, "model", label, help)
        .as(ValueType::Path)
        .suggestions({"rifle", "bat", "cap", "top_hat", "glasses", "shoe", "boot"});
}

Field<LookAtSettings> describeLookTarget() {
    Field<LookAtSettings> field = describeField(&LookAtSettings::target, "target", "Target",
                                                "A point, `camera`, `aim`, a node's name or a model's `asset_id`")
                                      .childLabels({"Point", "Name", "Model"});
    field.schema.children[1].allowedValues = {"camera", "aim"};
    return field;
}

}  // namespace

RT_SCHEMA(ClipBlendSettings, describeField(&T::clip, "clip", "Clip", "The second clip").required(),
          describeField(&T::weight, "weight", "Weight", "The second clip's blend weight").range(0, 1),
          describeField(&T::syncsPhase, "in_step", "Sync phase", "Stretches it to the first clip's length"))

RT_SCHEMA(StepSettings,
          describeField(&T::rise, "rise", "Rise", "The height of a step; negative values descend").range(-2, 2, "m"),
          describeField(&T::run, "run", "Run", "The depth of a tread").range(0.001, 100, "m"),
          describeField(&T::heading, "heading", "Heading",
                        "The direction of ascent: 0 is the character's forward, 90 its left")
              .range(-180, 180, "degrees"))

RT_SCHEMA(GroundSettings,
          describeField(&T::point, "point", "Point", "A point of the ground; for a mesh, the position of its origin"),
          describeField(&T::normal, "normal", "Normal", "The plane's upward direction, of any length"),
          describeField(&T::steps, "steps", "Steps", "Stairs, with the middle of one tread at `point`"),
          describeField(&T::mesh, "mesh", "Mesh", "A model to use as the ground").as(ValueType::Path))

RT_SCHEMA(FootIkSettings, describeLayerWeight(&T::weight),
          describeSmoothing(&T::smoothing, "How fast the feet follow the ground"),
          describeField(&T::maxAdjust, "max_adjust", "Max adjust", "The maximum offset of a foot or the pelvis")
              .range(0, 2, "m"),
          describeField(&T::ground, "ground", "Ground", "A plane, unless `steps` or `mesh` is given"),
          describeField(&T::pelvis, "pelvis", "Pelvis", "The bone that is offset to follow the lower foot")
              .as(ValueType::Bone),
          describeLimb(&T::leftLeg, "left_leg", "Left leg"), describeLimb(&T::rightLeg, "right_leg", "Right leg"))

RT_SCHEMA(HandSettings, describeField(&T::isEnabled, "enabled", "Enabled", "Whether IK is applied to this hand"),
          describeField(&T::target, "target", "Target", "The wrist position; overrides `sockets` and `else_follow`"),
          describeField(&T::sockets, "sockets", "Grip nodes",
                        "Nodes of the model or its prop; the first that exists is used")
              .count(0, 16)
              .childLabels({"Node"}),
          describeField(&T::fallbackBone, "else_follow", "Fallback target", "The bone to follow if no node is found")
              .as(ValueType::Bone),
          describeOffset(&T::offset, "From the goal, in the goal's frame"), describeRotation(&T::rotation),
          describeField(&T::rotationWeight, "match_turn", "Match rotation",
                        "The weight of the goal's rotation: 0 for a point, otherwise 1")
              .range(0, 1),
          describeField(&T::pole, "pole", "Pole", "Where the elbow points: meters out, up and forward of the shoulder"),
          describeField(&T::stretches, "stretch", "Stretch", "Lengthens the arm to reach"))

RT_SCHEMA(HandIkSettings, describeLayerWeight(&T::weight),
          describeSmoothing(&T::smoothing, "How fast the IK weight blends in and out"),
          describeField(&T::left, "left", "Left hand", "The support hand"),
          describeField(&T::right, "right", "Right hand", "The trigger hand; off unless given"),
          describeLimb(&T::leftArm, "left_arm", "Left arm"), describeLimb(&T::rightArm, "right_arm", "Right arm"))

RT_SCHEMA(AttachedPropSettings, describePropModel(&T::model, "Model", "A file, `rifle` or `bat`"),
          describeField(&T::bone, "bone", "Bone", "The bone that it is attached to").as(ValueType::Bone),
          describeOffset(&T::offset, "In the bone's grip frame"), describeRotation(&T::rotation),
          describeField(&T::scale, "scale", "Scale", "Multiplies its size").range(0.001, 1000))

RT_SCHEMA(LookBoneWeight,
          describeField(&T::bone, "bone", "Bone", "An unmapped role is skipped").as(ValueType::Bone).required(),
          describeField(&T::weight, "share", "Weight", "The bone's fraction of the rotation").range(0, 1))

RT_SCHEMA(LookAtSettings, describeLayerWeight(&T::weight), describeLookTarget(),
          describeField(&T::maxYaw, "max_yaw", "Max yaw", "The limit to either side").range(0, 180, "degrees"),
          describeField(&T::maxPitch, "max_pitch", "Max pitch", "The limit up and down").range(0, 90, "degrees"),
          describeField(&T::behindFalloff, "behind_falloff", "Falloff",
                        "Past the yaw limit, the look fades out over this angle")
              .range(0, 180, "degrees"),
          describeSmoothing(&T::smoothing, "How fast the head follows"),
          describeField(&T::range, "range", "Range", "A target further away is ignored").range(0.5, 500, "m"),
          describeField(&T::chain, "chain", "Chain", "The bones over which the rotation is distributed")
              .count(1, 8)
              .childLabels({"Bone"}))

RT_SCHEMA(TorsoSettings,
          describeField(&T::twist, "twist", "Twist", "To the character's left").range(-180, 180, "degrees"),
          describeField(&T::lean, "lean", "Lean", "Forward").range(-90, 90, "degrees"))

RT_SCHEMA(RootMotionSettings,
          describeField(&T::clips, "clips", "Clips", "The clips with root motion; all others play in place")
              .count(0, 64)
              .childLabels({"Clip"}),
          describeField(&T::bone, "bone", "Bone", "The bone that root motion is extracted from").as(ValueType::Bone),
          describeField(&T::extractsYaw, "turn", "Rotation", "Also applies the clip's yaw to the character"))

RT_SCHEMA(Notify, describeField(&T::normalizedTime, "at", "At", "The normalized time in the clip").range(0, 1),
          describeField(&T::name, "name", "Name", "The event name").required(),
          describeField(&T::sound, "sound", "Sound", "A WAV file that the GUI plays").as(ValueType::Path))

RT_SCHEMA(
    MontageSettings, describeField(&T::id, "id", "ID", "Its name for `play_montage`; defaults to the clip name"),
    describeField(&T::clip, "clip", "Clip", "The clip that it plays once").required(),
    describeField(&T::start, "start", "Start", "When it starts in a bake; without this it plays only on demand")
        .range(0, 3600, "s"),
    describeField(&T::mask, "mask", "Mask", "The part of the body that it moves")
        .values({"full", "upper", "arms", "custom"}),
    describeField(&T::maskRoots, "mask_roots", "Mask roots", "For `custom`: these bones and their descendants")
        .as(ValueType::Bone)
        .count(0, 16)
        .childLabels({"Bone"}),
    describeField(&T::blendIn, "blend_in", "Blend in", "The time to fade in").range(0, 5, "s"),
    describeField(&T::blendOut, "blend_out", "Blend out", "The time to fade out").range(0, 5, "s"),
    describeField(&T::speed, "speed", "Speed", "Multiplies the clip's speed").range(0.05, 10),
    describeField(&T::hasRootMotion, "root_motion", "Root motion",
                  "Applies the clip's root motion to the character permanently"),
    describeField(&T::releasesHands, "release_hands", "Release hands",
                  "Disables hand IK, except on the hand that the prop is attached to"),
    describeField(&T::isInterruptible, "interruptible", "Interruptible", "Another montage may end it"),
    describeField(&T::notifies, "notifies", "Notifies", "Events along the clip").count(0, 32).childLabels({"Notify"}))

RT_SCHEMA(
    SocketSettings,
    describeField(&T::name, "name", "Name", "`headTop`, `eyes`, `leftFoot`, `rightFoot`, or a custom name").required(),
    describeField(&T::bone, "bone", "Bone", "The parent bone; required for a custom socket").as(ValueType::Bone),
    describeOffset(&T::offset, "From the joint, along the bone's own axes"), describeRotation(&T::rotation),
    describeField(&T::size, "size", "Size", "The head's radius, or the foot's length; it sizes the prop")
        .range(0.0001, 100, "m"),
    describeField(&T::height, "height", "Height", "Above the floor in the rest pose, such as the eye height")
        .range(-maxSettingMagnitude, maxSettingMagnitude, "m"),
    describeField(&T::spacing, "spacing", "Eye spacing", "Between the eyes; it sizes glasses").range(0.0001, 100, "m"),
    describePropModel(&T::model, "Prop", "The attached prop: a file, `cap`, `top_hat`, `glasses`, `shoe` or `boot`"))

RT_SCHEMA(PoseSettings, describeField(&T::blend, "blend", "Blend", "Blends a second clip into the base"),
          describeField(&T::montages, "montages", "Montages", "Clips that play once over the base")
              .count(0, 256)
              .childLabels({"Montage"}),
          describeField(&T::rootMotion, "root_motion", "Root motion", "Root motion extraction"),
          describeField(&T::torso, "torso", "Torso", "Twists and leans the upper body"),
          describeField(&T::footIk, "foot_ik", "Foot IK", "Aligns the feet with the ground"),
          describeField(&T::lookAt, "look_at", "Look at", "Rotates the head and the spine toward a target"),
          describeField(&T::handIk, "hand_ik", "Hand IK", "Puts the hands on a prop, a node or a point"),
          describeField(&T::prop, "prop", "Attached prop", "A model attached to a bone"),
          describeField(&T::sockets, "sockets", "Sockets", "Overrides of the measured sockets, and custom sockets")
              .count(0, 256)
              .childLabels({"Socket"}))

}  // namespace rigtailor::pose
