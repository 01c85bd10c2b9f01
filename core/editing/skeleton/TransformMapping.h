#pragma once

#include "core/model/Clip.h"

namespace rigtailor::editing {

using Eigen::Affine3d;

/// Whether `matrix` is a rotation times a uniform scale, which may be negative.
bool isSimilarity(const Matrix3d& matrix);

/// Returns the uniform scale with the volume change of `matrix`. It is not negative.
double computeMeanScale(const Matrix3d& matrix);

/// Returns the rotation of `matrix`, as `Transform::fromMatrix` decomposes it.
Matrix3d extractRotation(const Matrix3d& matrix);

Affine3d toAffine3d(const Transform& transform);

/// Returns `transform` with each zero scale component replaced by 1, so that it is invertible.
Transform regularizeScale(Transform transform);

/// Decomposes `matrix`, discarding shear. Keeps the mirror axis and the hemisphere of `reference`, and takes its scale
/// or rotation if that differs only by rounding error.
Transform decomposeNear(const Affine3d& matrix, const Transform& reference);

/// Whether `transform` has the linear part `expected`, within the tolerance of edits.
bool hasLinearPart(const Transform& transform, const Matrix3d& expected);

/// Gives `tracks` a constant key of `value` for each channel that has no keys and differs in `nodeTransform`.
void addConstantKeys(BoneTracks& tracks, const Transform& value, const Transform& nodeTransform);

/// Converts a bone's local transforms after a constant change of its parent's space and of its own axes. Each channel
/// maps linearly and independently, so tracks keep their key times and their interpolation.
class TransformMapping {
public:
    /// `oldReference`, which must be invertible, maps to `newReference`.
    TransformMapping(const Transform& oldReference, const Transform& newReference, const Matrix3d& newFromOldParent);

    /// Both return false if the exact result needs a shear.
    bool mapTransform(Transform& transform) const;
    bool mapTracks(BoneTracks& tracks) const;

private:
    /// Maps a value v to `newValue` + `linear` * (v - `oldValue`).
    struct VectorMapping {
        Vector3f oldValue;
        Vector3f newValue;
        Eigen::Matrix3f linear;

        bool isIdentity() const { return oldValue == newValue && linear.isIdentity(1e-6F); }
        Vector3f mapValue(const Vector3f& value) const { return newValue + linear * (value - oldValue); }
        void mapTrack(Track<Vector3f>& track) const;
    };

    Transform computeMapped(const Transform& transform) const;
    bool isExact(const Transform& transform) const;

    Transform m_oldReference;
    Matrix3d m_newFromOldParent;
    Matrix3d m_oldFromNewBone;
    bool m_isParentSimilar;
    Quaternionf m_preRotation;
    Quaternionf m_postRotation;
    bool m_keepsRotation;
    VectorMapping m_translation;
    VectorMapping m_scale;
};

}  // namespace rigtailor::editing
