#include "core/editing/ResolvedEdits.h"

#include "core/editing/EditCache.h"
#include "core/editing/skeleton/ModelTransform.h"

namespace rigtailor::editing {

bool dependsOnModelSize(const Edit& edit) {
    return edit.isEnabled && (edit.height || edit.isGrounded);
}

Result<EditStack> resolveSizeEdits(const std::shared_ptr<const Model>& model, EditStack edits, const JobControl& job) {
    EditCache cache(model);
    for (size_t index = 0; index < edits.size(); ++index) {
        if (dependsOnModelSize(edits[index])) {
            RT_TRY(const auto input, cache.computeResult({std::from_range, std::span(edits).first(index)}, job));
            edits[index] = resolveTransformEdit(*input->model, edits[index]).value_or(edits[index]);
        }
    }
    return edits;
}

}  // namespace rigtailor::editing
