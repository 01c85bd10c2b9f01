#include "core/editing/skeleton/TransformMapping.h"

#include "core/math/RotationMath.h"

namespace rigtailor::editing {
namespace {

/// The relative error of a bone's axes that moves a vertex by 0.1 mm at a distance of 1 m.
constexpr double shearTolerance = 1e-4;

/// Returns the indices of the values of `track`, without those of its tangents.
template <class Value>
auto listValueIndices(const Track<Value>& track) {
    const bool isCubic = track.interpolation == Interpolation::CubicSpline;
    return std::views::iota(size_t{0}, track.times.size()) |
           std::views::transform([isCubic](size_t key) { return isCubic ? 3 * key + 1 : key; });
}

}  // namespace

bool isSimilarity(const Matrix3d& matrix) {
    const Matrix3d gram = matrix.transpose() * matrix;
    return gram.trace() > 0 &&
           (gram * (3 / gram.trace()) - Matrix3d::Identity()).cwiseAbs().maxCoeff() < shearTolerance;
}

double computeMeanScale(const Matrix3d& matrix) {
    return std::cbrt(std::abs(matrix.determinant()));
}

Matrix3d extractRotation(const Matrix3d& matrix) {
    const Quaternionf rotation = Transform::fromMatrix(Affine3f(matrix.cast<float>().eval())).rotation;
    return rotation.cast<double>().normalized().toRotationMatrix();
}

Affine3d toAffine3d(const Transform& transform) {
    Affine3d matrix = Affine3d::Identity();
    matrix.linear() =
        transform.rotation.cast<double>().normalized().toRotationMatrix() * transform.scale.cast<double>().asDiagonal();
    matrix.translation() = transform.translation.cast<double>();
    return matrix;
}

Transform regularizeScale(Transform transform) {
    for (float& component : transform.scale) {
        component = std::abs(component) < 1e-6F ? 1 : component;
    }
    return transform;
}

Transform decomposeNear(const Affine3d& matrix, const Transform& reference) {
    const bool keepsSigns = matrix.linear().determinant() < 0 && reference.scale.cwiseSign().prod() < 0;
    const Vector3f signs = keepsSigns ? Vector3f(reference.scale.cwiseSign()) : Vector3f::Ones();
    Transform result = Transform::fromMatrix(matrix.cast<float>().scale(signs));
    result.scale = result.scale.cwiseProduct(signs);
    if (result.scale.isApprox(reference.scale, 1e-6F)) {
        result.scale = reference.scale;
    } else if (result.scale.isApprox(Vector3f::Ones(), 1e-6F)) {
        result.scale = Vector3f::Ones();
    }
    result.rotation = alignHemisphere(result.rotation, reference.rotation);
    if (result.rotation.isApprox(reference.rotation, 5e-7F)) {
        result.rotation = reference.rotation;
    }
    return result;
}

bool hasLinearPart(const Transform& transform, const Matrix3d& expected) {
    return (toAffine3d(transform).linear() - expected).norm() <= shearTolerance * expected.norm() + 1e-6;
}

void addConstantKeys(BoneTracks& tracks, const Transform& value, const Transform& nodeTransform) {
    const auto addKey = [](auto& track, const auto& expected, const auto& fallback) {
        if (track.times.empty() && !expected.isApprox(fallback, 1e-6F)) {
            track = {{0.0F}, {expected}, Interpolation::Linear};
        }
    };
    addKey(tracks.translation, value.translation, nodeTransform.translation);
    addKey(tracks.rotation, value.rotation, nodeTransform.rotation);
    addKey(tracks.scale, value.scale, nodeTransform.scale);
}

TransformMapping::TransformMapping(const Transform& oldReference, const Transform& newReference,
                                   const Matrix3d& newFromOldParent)
    : m_oldReference(oldReference), m_newFromOldParent(newFromOldParent),
      m_oldFromNewBone((newFromOldParent * toAffine3d(oldReference).linear()).inverse() *
                       toAffine3d(newReference).linear()),
      m_isParentSimilar(isSimilarity(newFromOldParent)) {
    // A reflection is a rotation times a negative uniform scale, and uniform scales commute with rotations.
    const Quaterniond pre(extractRotation(newFromOldParent * std::copysign(1.0, newFromOldParent.determinant())));
    const Quaterniond post =
        ((pre * oldReference.rotation.cast<double>()).conjugate() * newReference.rotation.cast<double>()).normalized();
    m_preRotation = pre.cast<float>();
    m_postRotation = post.cast<float>();
    m_keepsRotation = oldReference.rotation == newReference.rotation && pre.vec().norm() < 1e-6;
    m_translation = {oldReference.translation, newReference.translation, newFromOldParent.cast<float>()};
    // The diagonal of post^T * (scale / reference scale) * post. Its other entries are the shear.
    const Eigen::Matrix3f axisShares = post.toRotationMatrix().cwiseAbs2().transpose().cast<float>();
    m_scale = {oldReference.scale, newReference.scale,
               newReference.scale.asDiagonal() * axisShares * oldReference.scale.cwiseInverse().asDiagonal()};
}

void TransformMapping::VectorMapping::mapTrack(Track<Vector3f>& track) const {
    if (isIdentity()) {
        return;
    }
    const bool isCubic = track.interpolation == Interpolation::CubicSpline;
    for (size_t index = 0; index < track.values.size(); ++index) {
        Vector3f& value = track.values[index];
        value = isCubic && index % 3 != 1 ? Vector3f(linear * value) : mapValue(value);
    }
}

Transform TransformMapping::computeMapped(const Transform& transform) const {
    return {m_keepsRotation ? transform.rotation : m_preRotation * transform.rotation * m_postRotation,
            m_translation.isIdentity() ? transform.translation : m_translation.mapValue(transform.translation),
            m_scale.isIdentity() ? transform.scale : m_scale.mapValue(transform.scale)};
}

bool TransformMapping::isExact(const Transform& transform) const {
    return hasLinearPart(computeMapped(transform),
                         m_newFromOldParent * toAffine3d(transform).linear() * m_oldFromNewBone);
}

bool TransformMapping::mapTransform(Transform& transform) const {
    const bool wasExact = isExact(transform);
    transform = computeMapped(transform);
    return wasExact;
}

bool TransformMapping::mapTracks(BoneTracks& tracks) const {
    const auto isRotationExact = [&](size_t index) {
        return isExact({.rotation = tracks.rotation.values[index], .scale = m_oldReference.scale});
    };
    const Vector3f inverseScale = m_oldReference.scale.cwiseInverse();
    const auto isScaleExact = [&](size_t index) {
        const Vector3f ratios = tracks.scale.values[index].cwiseProduct(inverseScale);
        return ratios.maxCoeff() - ratios.minCoeff() < 1e-5F ||
               isExact({.rotation = m_oldReference.rotation, .scale = tracks.scale.values[index]});
    };
    const bool wasExact =
        (m_isParentSimilar || std::ranges::all_of(listValueIndices(tracks.rotation), isRotationExact)) &&
        ((m_isParentSimilar && m_keepsRotation) || std::ranges::all_of(listValueIndices(tracks.scale), isScaleExact));
    m_translation.mapTrack(tracks.translation);
    m_scale.mapTrack(tracks.scale);
    if (!m_keepsRotation) {
        for (Quaternionf& rotation : tracks.rotation.values) {
            rotation = m_preRotation * rotation * m_postRotation;
        }
    }
    return wasExact;
}

}  // namespace rigtailor::editing
