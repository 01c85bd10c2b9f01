#include "ui/workspaces/ViewportContent.h"

namespace rigtailor::ui::workspaces {
namespace {

/// Returns the minimum and maximum of the instance's bounds along `directionInWorld`.
std::pair<float, float> projectBounds(const Vector3f& directionInWorld, const render::ModelInstance& instance,
                                      const ModelBounds& bounds) {
    if (bounds.boundsInModel.isEmpty()) {
        return {0, 0};
    }
    const Eigen::AlignedBox3f box = bounds.boundsInModel.transformed(instance.worldFromModel);
    const float center = box.center().dot(directionInWorld);
    const float halfExtent = box.sizes().dot(directionInWorld.cwiseAbs()) / 2;
    return {center - halfExtent, center + halfExtent};
}

}  // namespace

void ViewportContent::addInstance(AssetId model, render::ModelInstance instance, const ModelBounds& bounds) {
    if (models.empty()) {
        facingInWorld = instance.worldFromModel.linear() * bounds.facingInModel;
    }
    const float end = projectBounds(Vector3f::UnitY().cross(facingInWorld), instance, bounds).second;
    rowEnd = models.empty() ? end : std::max(rowEnd, end);
    models.push_back(model);
    drawList.instances.push_back(std::move(instance));
}

Eigen::AngleAxisf ViewportContent::computeFacingRotation(const ModelBounds& bounds) const {
    const Vector3f& facing = bounds.facingInModel;
    return {models.empty() ? 0 : std::atan2(facing.cross(facingInWorld).y(), facing.dot(facingInWorld)),
            Vector3f::UnitY()};
}

void ViewportContent::appendToRow(AssetId model, render::ModelInstance instance, const ModelBounds& bounds) {
    if (!models.empty()) {
        const Vector3f left = Vector3f::UnitY().cross(facingInWorld);
        const auto [start, end] = projectBounds(left, instance, bounds);
        instance.worldFromModel.pretranslate(left * (rowEnd - start + 0.15F * (end - start)));
    }
    addInstance(model, std::move(instance), bounds);
}

}  // namespace rigtailor::ui::workspaces
