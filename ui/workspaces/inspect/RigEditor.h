#pragma once

#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

enum class RigTool { Move, Rotate, Paint };

struct RigOptions {
    RigTool tool = RigTool::Move;
    bool isMirrored = false;
    bool isSnapping = false;  ///< Whether a dragged joint stays at the center of the mesh's cross-section.
    bool playsRangeOfMotion = false;
};

/// The data that the tools derive from one version of a model, in model space in the bind pose.
struct RigAnalysis {
    RigAnalysis(std::shared_ptr<const Model> source, std::optional<StoredMap> projectMap);

    std::string formatReference(BoneIndex bone) const { return editing::formatBoneReference(model->skeleton, bone); }
    Vector3f getPosition(BoneIndex bone) const { return modelFromBone[bone].translation(); }
    /// Returns the unit direction to the main child, or for a leaf from the parent; `std::nullopt` if both are zero.
    std::optional<Vector3f> findRollAxis(BoneIndex bone) const;

    std::shared_ptr<const Model> model;
    std::optional<StoredMap> storedMap;
    std::vector<Affine3f> modelFromBone;
    humanoid::HumanoidMap map;  ///< Includes the user's overrides. Empty unless the model is a humanoid.
    editing::Symmetry symmetry;
    std::vector<BoneIndex> mainChildren;
    std::optional<Clip> rangeOfMotion;  ///< `std::nullopt` unless the model is a humanoid.
};

/// A bone to edit, and the bone that the edit is mirrored to, or `noBone`.
struct EditedBone {
    BoneIndex bone = noBone;
    BoneIndex mirrorBone = noBone;
};

inline bool hasEditableWeights(const Mesh& mesh) {
    return !mesh.skin.joints.empty() && !mesh.skin.isRigid;
}

/// Returns the transform of the parent of `bone` from `modelFromBone`, or the identity for a top bone.
Affine3f getParentFrame(const Skeleton& skeleton, std::span<const Affine3f> modelFromBone, BoneIndex bone);

editing::Edit createMoveJointEdit(const RigAnalysis& rig, const EditedBone& target, const Vector3f& position);

/// Returns the new local bind rotations that rotate each of `targets` about its joint by `rotationInModel`.
std::map<BoneIndex, Quaternionf> computeRestRotations(const RigAnalysis& rig, std::span<const EditedBone> targets,
                                                      const Quaternionf& rotationInModel);
editing::Edit createRestPoseEdit(const RigAnalysis& rig, const std::map<BoneIndex, Quaternionf>& localRotations);

/// The tool state of the Rig workspace, which its panes share. It runs their edits on the selected model.
class RigEditor : public QObject {
    Q_OBJECT
public:
    explicit RigEditor(EditorContext& context) : m_context(context) {}

    EditorContext& context() const { return m_context; }
    const RigOptions& options() const { return m_options; }
    void setOptions(const RigOptions& newOptions);

    /// Returns null unless the selected model is loaded. The first call after an edit matches the humanoid map.
    std::shared_ptr<const RigAnalysis> getAnalysis() const;

    /// Returns the selected bones, the active one first. With X-mirror, only one bone of a selected pair is listed.
    std::vector<EditedBone> listEditedBones() const;

    /// Returns null unless the range-of-motion clip replaces the model's clips. A document change invalidates it.
    const Clip* findActiveRangeOfMotion() const;

    /// These three functions describe the displayed pose of the selected model, which must be loaded.
    bool showsBindPose() const;
    Pose computePose() const;
    render::ModelInstance createPosedInstance() const;

    /// Runs `operation` in the background, then calls `handler` unless `receiver` was destroyed. Without a `handler`,
    /// an error is displayed above the viewport.
    void startOperation(const QString& title, operations::Operation operation, QObject* receiver = nullptr,
                        const Document::ResultHandler& handler = {});

    /// Appends `edits` as one undo step and displays an error. Then calls `onFinished`, also after an error.
    void addEdits(editing::EditStack edits, const std::function<void()>& onFinished = {});

signals:
    void optionsChanged();
    /// Emitted after each operation, including one that has failed.
    void operationFinished();

private:
    EditorContext& m_context;
    RigOptions m_options;
    mutable std::shared_ptr<const RigAnalysis> m_analysis;
};

}  // namespace rigtailor::ui::workspaces
