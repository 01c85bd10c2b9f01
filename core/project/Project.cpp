#include "core/project/Project.h"

#include <algorithm>

namespace rigtailor::inline project {

const ProjectModel* Project::find(AssetId id) const {
    const auto found = std::ranges::find(models, id, &ProjectModel::id);
    return found == models.end() ? nullptr : &*found;
}

ProjectModel* Project::find(AssetId id) {
    return const_cast<ProjectModel*>(std::as_const(*this).find(id));
}

}  // namespace rigtailor::inline project
