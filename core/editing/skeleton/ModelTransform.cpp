#include "core/editing/skeleton/ModelTransform.h"

#include "core/base/Numbers.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/model/EditedFormatData.h"
#include "core/model/MeshSpace.h"
#include "core/model/Skinning.h"

namespace rigtailor::editing {
namespace {

/// Returns the rotation about the fixed X, then Y, then Z axis. Multiples of 90 degrees are exact.
Matrix3d computeFixedAxisRotation(const Vector3f& degrees) {
    Matrix3d rotation = Matrix3d::Identity();
    for (int axis = 0; axis < 3; ++axis) {
        const Eigen::AngleAxisd step(toRadians(static_cast<double>(degrees[axis])), Vector3d::Unit(axis));
        rotation = step.toRotationMatrix() * rotation;
    }
    return rotation.unaryExpr([](double entry) { return std::abs(entry) < 1e-12 ? 0 : entry; });
}

/// Returns the bind-pose range along `direction` of the visible vertices, or without any, of the joints.
Eigen::AlignedBox1d measureBindRange(const Model& model, const Vector3d& direction) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    Eigen::AlignedBox1d range;
    const auto addPoint = [&](const Vector3f& point) {
        range.extend(Eigen::Matrix<double, 1, 1>(direction.dot(point.cast<double>())));
    };
    for (const auto& [mesh, isVisible] : std::views::zip(model.meshes, computeMeshVisibility(model))) {
        if (isVisible) {
            std::ranges::for_each(computePosedPositions(mesh, modelFromBone), addPoint);
        }
    }
    if (range.isEmpty()) {
        for (const auto& [bone, frame] : std::views::zip(model.skeleton.bones, modelFromBone)) {
            if (bone.isJoint) {
                addPoint(frame.translation());
            }
        }
    }
    return range;
}

/// Converts what is in model space or in meters, and so does not follow the bones.
void transformModelSpaceData(Model& model, const Affine3d& newFromOld, float scale) {
    for (Mesh& mesh : model.meshes) {
        moveIntoModelSpace(mesh, newFromOld.cast<float>());
    }
    const auto scaleLength = [&](float length) { return length * scale; };
    for (SceneObject& object : model.sceneObjects) {
        if (object.bone == noBone) {
            object.boneFromObject = convertPlacement(newFromOld, object.boneFromObject);
        }
        if (auto& camera = object.camera) {
            camera->nearDistance *= scale;
            camera->farDistance = camera->farDistance.transform(scaleLength);
            camera->orthographicHalfHeight = camera->orthographicHalfHeight.transform(scaleLength);
        }
        if (object.light) {
            object.light->range = object.light->range.transform(scaleLength);
        }
    }
    for (SpringBone& spring : model.springRig.springBones) {
        for (SpringJoint& joint : spring.joints) {
            // Both are speeds of the joint's tip.
            joint.stiffness *= scale;
            joint.gravityPower *= scale;
            // Downward gravity belongs to the world, and any other direction to the model.
            if (!joint.gravityDirection.isApprox(-Vector3f::UnitY())) {
                joint.gravityDirection = newFromOld.linear().cast<float>() * joint.gravityDirection / scale;
            }
        }
    }
}

}  // namespace

Result<Edit> resolveTransformEdit(const Model& model, Edit edit) {
    if (!edit.height && !edit.isGrounded) {
        return edit;
    }
    const Matrix3d rotation = computeFixedAxisRotation(edit.rotationDegrees.value_or(Vector3f::Zero()));
    const Eigen::AlignedBox1d range = measureBindRange(model, rotation.row(1));
    if (edit.height) {
        if (range.isEmpty() || range.sizes()[0] < 1e-6 * *edit.height) {
            return makeEditError(edit, "height", "the model has no extent along Y to scale. Use 'scale' instead.");
        }
        edit.scale = static_cast<float>(*edit.height / range.sizes()[0]);
        edit.height.reset();
    }
    if (edit.isGrounded) {
        Vector3f position = edit.position.value_or(Vector3f::Zero());
        position.y() = range.isEmpty() ? 0 : static_cast<float>(0 - edit.scale.value_or(1) * range.min()[0]);
        edit.position = position;
        edit.isGrounded = false;
    }
    return edit;
}

void applyModelTransform(EditContext& context, double scale, const Matrix3d& rotation, const Vector3d& translation) {
    Affine3d newFromOld(Matrix3d(scale * rotation));
    newFromOld.translation() = translation;
    std::vector<Affine3d> frames = computeBindFrames(context.model.skeleton);
    for (Affine3d& frame : frames) {
        frame = newFromOld * frame;
        frame.linear() /= scale;
    }
    changeBindFrames(context, frames, newFromOld);
    transformModelSpaceData(context.model, newFromOld, static_cast<float>(scale));
    if (EditedFormatData* edits = detachRecordedEdits(context.model.formatData)) {
        edits->currentFromSource = newFromOld * edits->currentFromSource;
        edits->scale *= scale;
    }
}

Status transformModel(EditContext& context) {
    RT_TRY(const Edit edit, resolveTransformEdit(context.model, context.edit));
    if ((context.edit.height || context.edit.isGrounded) &&
        !std::ranges::contains(computeMeshVisibility(context.model), true)) {
        context.diagnostics.push_back(
            makeWarning("edit.approximated", {},
                        "The model has no visible mesh, so 'height' and 'ground' measure its joints. The result "
                        "differs from that of the same skeleton with a mesh. Edit it in one run with its character, "
                        "or use a stack that was saved from the character."));
    }
    const Vector3f position = edit.position.value_or(Vector3f::Zero());
    applyModelTransform(context, edit.scale.value_or(1),
                        computeFixedAxisRotation(edit.rotationDegrees.value_or(Vector3f::Zero())),
                        position.cast<double>());
    return {};
}

}  // namespace rigtailor::editing
