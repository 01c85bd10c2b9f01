#include "ui/shell/WorkspaceList.h"

#include "ui/shell/UserFiles.h"
#include "ui/workspaces/garment/GarmentWorkspace.h"
#include "ui/workspaces/inspect/InspectWorkspace.h"
#include "ui/workspaces/map/MapWorkspace.h"
#include "ui/workspaces/port/PortWorkspace.h"
#include "ui/workspaces/pose/PoseWorkspace.h"
#include "ui/workspaces/proportions/ProportionsWorkspace.h"
#include "ui/workspaces/retarget/RetargetWorkspace.h"
#include "ui/workspaces/spline/SplineWorkspace.h"

namespace rigtailor::ui::shell {

std::vector<workspaces::Workspace*> createWorkspaces(EditorContext& context) {
    return {new workspaces::InspectWorkspace(context),
            new workspaces::ProportionsWorkspace(context),
            new workspaces::MapWorkspace(context, getUserDataDirectory() / "corrected-maps.json"),
            new workspaces::RetargetWorkspace(context, getUserDataDirectory() / "retarget-sample"),
            new workspaces::PoseWorkspace(context, getUserDataDirectory() / "pose-sample"),
            new workspaces::GarmentWorkspace(context, getUserDataDirectory() / "garment-sample"),
            new workspaces::SplineWorkspace(context),
            new workspaces::PortWorkspace(context)};
}

}  // namespace rigtailor::ui::shell
