#include "core/model/Model.h"

namespace rigtailor::inline model {

std::vector<bool> computeMeshSelection(const Model& model, const BodyGroupSelection& selection) {
    std::vector<bool> isSelected(model.meshes.size(), true);
    std::vector<int> selectedMeshes;
    for (const BodyGroup& group : model.bodyGroups) {
        const auto entry = selection.find(group.name);
        const int requested = entry == selection.end() ? 0 : entry->second;
        const int selected = requested >= 0 && requested < std::ssize(group.submodels) ? requested : 0;
        for (int index = 0; index < std::ssize(group.submodels); ++index) {
            for (const int mesh : group.submodels[index].meshes) {
                isSelected[mesh] = false;
                if (index == selected) {
                    selectedMeshes.push_back(mesh);
                }
            }
        }
    }
    for (const int mesh : selectedMeshes) {
        isSelected[mesh] = true;
    }
    return isSelected;
}

std::vector<bool> computeMeshVisibility(const Model& model, const BodyGroupSelection& selection) {
    std::vector<bool> isVisible = computeMeshSelection(model, selection);
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        isVisible[mesh] = isVisible[mesh] && !model.meshes[mesh].isHidden;
    }
    return isVisible;
}

}  // namespace rigtailor::inline model
