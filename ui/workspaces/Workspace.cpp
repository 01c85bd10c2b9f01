#include "ui/workspaces/Workspace.h"

namespace rigtailor::ui::workspaces {

Workspace::Workspace(EditorContext& context, Identity identity) : m_context(context), m_identity(std::move(identity)) {
    setObjectName(m_identity.id);
}

void Workspace::setViewpoint(const render::Viewpoint& viewpoint) {
    if (std::exchange(m_viewpoint, viewpoint) != viewpoint) {
        handleViewpointChange();
    }
}

void Workspace::pickBone(AssetId model, BoneIndex bone) {
    m_context.selection.select(model != 0 ? model : m_context.selection.model(), bone);
}

}  // namespace rigtailor::ui::workspaces
