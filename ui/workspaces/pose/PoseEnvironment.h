#pragma once

#include "ui/render/DrawList.h"
#include "ui/workspaces/pose/PosedModel.h"

namespace rigtailor::ui::workspaces {

/// Returns half the width of the drawn ground patch.
float getGroundHalfExtent(const pose::PoseRig& rig);

/// Creates the instances of a model's ground and props, and caches their meshes between frames.
class PoseEnvironment {
public:
    std::vector<render::ModelInstance> createInstances(PosedModel& model);

private:
    render::ModelInstance createRigidInstance(const std::shared_ptr<const Model>& model, const Affine3f& transform);

    /// Single-bone rigid copies, keyed by source model.
    std::map<std::shared_ptr<const Model>, std::shared_ptr<const Model>> m_rigidCopies;
    std::shared_ptr<const Model> m_tiles;
};

}  // namespace rigtailor::ui::workspaces
