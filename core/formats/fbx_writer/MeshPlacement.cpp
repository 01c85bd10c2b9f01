#include "core/formats/fbx_writer/MeshPlacement.h"

#include "core/model/MeshSpace.h"
#include "core/model/UnscaledFormatData.h"

namespace rigtailor::fbx::writer {
namespace {

/// Removes the rounding errors that make an identity translation, rotation or scale differ from its exact value.
Transform snapToIdentity(Transform transform) {
    constexpr float tolerance = 1e-5F;
    if (transform.translation.isZero(tolerance / 10)) {
        transform.translation.setZero();
    }
    if (transform.rotation.vec().isZero(tolerance / 10)) {
        transform.rotation.setIdentity();
    }
    if (transform.scale.isOnes(tolerance)) {
        transform.scale.setOnes();
    }
    return transform;
}

}  // namespace

MeshPlacement computeMeshPlacement(const Mesh& mesh, const Affine3f& modelFromParent, const Affine3f& parentFromMesh) {
    constexpr double minScale = 1e-6;
    MeshPlacement placement{.nodeFromMesh = parentFromMesh};
    const MeshData* data = findMeshData(mesh);
    if (data == nullptr) {
        return placement;
    }
    const Affine3f parentFromSource = parentFromMesh * data->meshFromNode;
    const double scale = computeVolumeScale(modelFromParent * parentFromSource);
    if (std::isfinite(scale) && scale > minScale && data->nodeScale > minScale) {
        placement.lengthFactor = scale / data->nodeScale;
    }
    const auto lengthFactor = static_cast<float>(placement.lengthFactor);
    Transform transform = Transform::fromMatrix(parentFromSource);
    transform.scale /= lengthFactor;
    if (dynamic_cast<const UnscaledFormatData*>(mesh.formatData.get()) != nullptr) {
        transform.scale.setOnes();
    }
    transform = snapToIdentity(transform);
    const std::optional<Affine3f> nodeFromParent = invertTransform(transform.matrix());
    if (!nodeFromParent || transform.scale.cwiseAbs().minCoeff() < minScale) {
        return placement;
    }
    placement.parentFromNode = transform;
    placement.nodeFromMesh = *nodeFromParent * parentFromMesh;
    const Eigen::Matrix3f nodeFromSource = nodeFromParent->linear() * parentFromSource.linear();
    const NodePivots& pivots = data->pivots;
    placement.pivots = {pivots.rotationOffset * lengthFactor, nodeFromSource * pivots.rotationPivot,
                        nodeFromSource * pivots.scalingOffset, nodeFromSource * pivots.scalingPivot};
    return placement;
}

}  // namespace rigtailor::fbx::writer
