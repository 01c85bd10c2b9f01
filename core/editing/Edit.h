#pragma once

#include "core/base/JobControl.h"
#include "core/base/Schema.h"
#include "core/humanoid/export/BoneNaming.h"

#include <array>

namespace rigtailor::editing {

/// The value of the key `op`.
enum class EditType {
    Transform,
    ApplyScale,
    AddRoot,
    AddBone,
    Rename,
    Delete,
    Reparent,
    MoveJoint,
    Orient,
    Roll,
    Symmetrize,
    SetRestPose,
    MergeArmatures,
    LimitWeights,
    PruneWeights,
    MirrorWeights,
    SmoothWeights,
    RepairWeights,
    PaintWeights,
    DeleteMesh,
};

enum class SignedAxis { PositiveX, NegativeX, PositiveY, NegativeY, PositiveZ, NegativeZ };

/// One stroke of the weight brush, in model space in the bind pose.
struct WeightStroke {
    std::vector<Vector3f> points;
    float radius = 0.05F;  ///< Meters.
    float weight = 1;      ///< The bone's weight at `points`, in [0, 1].
    /// If true, the weights move toward those of adjacent vertices, and `weight` is the strength.
    bool isSmoothing = false;

    static const Schema& getSchema();
    bool operator==(const WeightStroke&) const = default;
};

/// One operation of the edit stack. `type` determines which other members are required or allowed; see `validateEdit`.
/// Positions and directions are in model space in the bind pose. A bone is a string for `findBone`.
struct Edit {
    EditType type = EditType::Transform;
    bool isEnabled = true;

    std::string bone;
    std::vector<std::string> bones;
    std::string parent;  ///< For `Reparent` and `AddBone`.
    std::string name;    ///< The new name.
    std::optional<Vector3f> position;
    bool isMirrored = false;  ///< Whether `MoveJoint` and `Roll` also apply to the mirror bone.
    std::optional<humanoid::Side> sourceSide;

    std::optional<float> scale;
    std::optional<float> height;
    std::optional<Vector3f> rotationDegrees;  ///< About the fixed X, then Y, then Z axis.
    bool isGrounded = false;

    std::string pattern;
    std::optional<std::string> replacement;
    std::optional<humanoid::NamingScheme> scheme;

    std::optional<SignedAxis> aimAxis;
    std::optional<SignedAxis> upAxis;
    std::optional<Vector3f> upDirection;
    std::optional<float> angleDegrees;

    std::string pose;                                       ///< "t", "a" or "CLIP@FRAME".
    std::map<std::string, std::array<float, 4>> rotations;  ///< Local rotations by bone, as x, y, z, w.

    std::optional<int> maxInfluences;
    std::optional<float> threshold;
    std::optional<int> iterations;
    std::vector<WeightStroke> strokes;

    std::vector<std::string> meshes;

    /// Bones by role name, which override the detected humanoid map. An empty name leaves the role unassigned.
    std::map<std::string, std::string> roles;

    static const Schema& getSchema();
    bool operator==(const Edit&) const = default;
};

/// Edits in the order in which they apply.
using EditStack = std::vector<Edit>;

enum class EditState {
    Applied,
    Disabled,       ///< `Edit::isEnabled` is false.
    NotApplicable,  ///< The edit fails on the current file, and is skipped.
};

struct EditStatus {
    EditState state = EditState::Applied;
    Diagnostics diagnostics;  ///< The warnings if `Applied`; the one error if `NotApplicable`.
};

/// Returns the value of `op`, such as "move_joint".
std::string_view getEditTypeName(EditType type);

bool isWeightEdit(EditType type);

/// Returns a label for the stack and the Undo menu, such as "Move joint LeftHand".
std::string formatEditLabel(const Edit& edit);

/// Checks all that is independent of a model: value ranges, and the keys that `edit.type` requires and allows.
Status validateEdit(const Edit& edit);

/// Returns the error "edit.invalid" with the message "'KEY' is VALUE: REASON", where VALUE is the key's value in
/// `edit`. `reason` is one or more sentences that start in lower case.
Diagnostic makeEditError(const Edit& edit, std::string_view key, std::string_view reason);

/// Validates `edit` and applies it, even if it is disabled. Appends warnings to `diagnostics`. After a failure, `model`
/// is unspecified.
Status applyEdit(Model& model, const Edit& edit, Diagnostics& diagnostics, const JobControl& job = {});

/// Applies the enabled edits in order. An error or a warning names the index of its edit.
Result<Model> applyEdits(Model model, std::span<const Edit> edits, Diagnostics& diagnostics,
                         const JobControl& job = {});

/// Returns the string by which an edit refers to `bone`: its name, or "NAME#2" for the second bone with that name.
std::string formatBoneReference(const Skeleton& skeleton, BoneIndex bone);

/// The inverse of `formatBoneReference`. Ignores letter case if no name matches exactly.
std::optional<BoneIndex> findBone(const Skeleton& skeleton, std::string_view reference);

/// Like `findBone`, but fails with an error that names `key` and `reference`.
Result<BoneIndex> resolveBone(const Skeleton& skeleton, std::string_view key, std::string_view reference);

/// Returns the map of `matchHumanoid`, with `edit.roles` applied. It is empty for a model that is not a humanoid.
Result<humanoid::HumanoidMap> resolveHumanoidMap(const Model& model, const Edit& edit);

/// Returns each bone's main child: its only child, else the child that continues the humanoid chain, else the child
/// with the longest chain below it; `noBone` for a leaf. `map` may be empty.
std::vector<BoneIndex> findMainChildren(const Skeleton& skeleton, const humanoid::HumanoidMap& map);

/// The left-right symmetry of a model in its bind pose.
struct Symmetry {
    /// The sagittal plane is the set of points p with leftAxis.dot(p) == offset.
    Vector3f leftAxis = Vector3f::UnitX();  ///< A unit vector toward the character's left.
    float offset = 0;
    std::vector<BoneIndex> mirrorBones;  ///< By bone; `noBone` for a center bone or one without a counterpart.
    /// By bone; `std::nullopt` if it has no mirror bone. A bone and its mirror bone have opposite sides.
    std::vector<std::optional<humanoid::Side>> sides;

    /// Returns the signed distance of `point` from the plane, which is positive on the left.
    float computeDistance(const Vector3f& point) const { return leftAxis.dot(point) - offset; }
    Vector3f mirrorPoint(const Vector3f& point) const { return point - 2 * computeDistance(point) * leftAxis; }
};

/// Pairs bones by role, then by name, then by position. `map` may be empty.
Symmetry findSymmetry(const Model& model, const humanoid::HumanoidMap& map);

/// Previews a `MoveJoint` drag in time proportional to the bone count: the result is drawn with the unchanged meshes.
class JointDragPreview {
public:
    /// `mirrorBone` is `noBone` unless the drag is mirrored.
    JointDragPreview(const Skeleton& skeleton, BoneIndex bone, BoneIndex mirrorBone, const Symmetry& symmetry);

    struct Frame {
        std::vector<Affine3f> modelFromBone;  ///< The bones of the edited model, for drawing the skeleton.
        /// The transforms that pose the unedited meshes like the edited ones, for `computeJointMatrices`.
        std::vector<Affine3f> modelFromSkinBone;
    };

    /// Returns the result of moving the joint to the bind position `position`, in `pose`, which is the bind pose or a
    /// sampled pose of the unedited model.
    Frame computeFrame(const Vector3f& position, const Pose& pose) const;

private:
    Skeleton m_skeleton;
    BoneIndex m_bone;
    BoneIndex m_mirrorBone;
    Symmetry m_symmetry;
};

}  // namespace rigtailor::editing
