#include "core/model/ModelSubset.h"

#include "core/model/Reindexing.h"

namespace rigtailor::inline model {

Model keepSelectedMeshes(Model model, const BodyGroupSelection& selection) {
    removeMeshes(model, computeMeshVisibility(model, selection));
    model.bodyGroups.clear();
    return model;
}

}  // namespace rigtailor::inline model
