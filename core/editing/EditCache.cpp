#include "core/editing/EditCache.h"

#include <bit>

namespace rigtailor::editing {
namespace {

constexpr size_t cacheBudgetBytes = 512ULL << 20;
constexpr size_t minCachedResults = 2;
constexpr size_t maxCachedResults = 32;

/// Estimates the memory of a copy of `model`. Copies share their textures.
size_t estimateModelBytes(const Model& model) {
    size_t floatCount = 0;
    for (const Mesh& mesh : model.meshes) {
        floatCount +=
            mesh.positions.size() * (12 + 6 * mesh.morphs.size()) + mesh.indices.size() + 2 * mesh.skin.weights.size();
    }
    for (const Clip& clip : model.clips) {
        for (const BoneTracks& tracks : clip.bones) {
            floatCount +=
                5 * (tracks.translation.values.size() + tracks.rotation.values.size() + tracks.scale.values.size());
        }
    }
    return sizeof(Model) + floatCount * sizeof(float);
}

/// Whether to cache the prefix that precedes the last `remainingCount` edits: 1, 4, 16 and so on. Undoing a long
/// stack step by step then applies few edits per step.
bool isCheckpoint(size_t remainingCount) {
    return std::has_single_bit(remainingCount) && std::countr_zero(remainingCount) % 2 == 0;
}

/// Extends `base` to the first `count` of `edits`, in one copy of the model. If an edit fails, that copy is unusable:
/// its status is recorded in `errors`, which later calls skip, and the result is null.
Result<std::shared_ptr<const EditResult>> extendResult(const EditResult& base, std::span<const Edit> edits,
                                                       size_t count, std::map<size_t, Diagnostic>& errors,
                                                       const JobControl& job) {
    EditResult result = base;
    std::shared_ptr<Model> copy;
    for (size_t index = base.edits.size(); index < count; ++index) {
        const Edit& edit = result.edits.emplace_back(edits[index]);
        EditStatus& status = result.statuses.emplace_back();
        if (!edit.isEnabled || errors.contains(index)) {
            status = edit.isEnabled ? EditStatus{EditState::NotApplicable, {errors.at(index)}}
                                    : EditStatus{EditState::Disabled};
            continue;
        }
        const auto total = static_cast<double>(edits.size());
        const JobControl subtask = job.createSubrange(index / total, (index + 1) / total);
        RT_CHECK(subtask.reportProgress(0, "Applying edits"));
        if (!copy) {
            result.model = copy = std::make_shared<Model>(*base.model);
        }
        EditContext context{*copy, edit, status.diagnostics, result.boneIds, subtask};
        if (const Status applied = applyEdit(context); !applied) {
            RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
            errors.emplace(index, applied.error());
            return nullptr;
        }
    }
    return std::make_shared<const EditResult>(std::move(result));
}

}  // namespace

EditCache::EditCache(const std::shared_ptr<const Model>& uneditedModel)
    : m_unedited(std::make_shared<const EditResult>(
          EditResult{.model = uneditedModel, .boneIds = createBoneIds(uneditedModel->skeleton)})),
      m_capacity(
          std::clamp(cacheBudgetBytes / estimateModelBytes(*uneditedModel), minCachedResults, maxCachedResults)) {}

std::shared_ptr<const EditResult> EditCache::findResult(const EditStack& edits) const {
    std::shared_ptr<const EditResult> prefix = findLongestPrefix(edits);
    return prefix->edits.size() == edits.size() ? prefix : nullptr;
}

Result<std::shared_ptr<const EditResult>> EditCache::computeResult(const EditStack& edits, const JobControl& job) {
    std::shared_ptr<const EditResult> result = findLongestPrefix(edits);
    retainResult(result);
    // Each checkpoint costs a copy of the model, which would delay loading a file whose stack may never change.
    const bool storesCheckpoints = !m_results.empty();
    std::map<size_t, Diagnostic> errors;
    while (result->edits.size() < edits.size()) {
        size_t count = result->edits.size() + 1;
        while (count < edits.size() && !(storesCheckpoints && isCheckpoint(edits.size() - count)) &&
               !errors.contains(count - 1)) {
            ++count;
        }
        RT_TRY(std::shared_ptr<const EditResult> extended, extendResult(*result, edits, count, errors, job));
        if (extended) {
            result = std::move(extended);
            retainResult(result);
        }
    }
    return result;
}

std::shared_ptr<const EditResult> EditCache::findLongestPrefix(const EditStack& edits) const {
    std::shared_ptr<const EditResult> longest = m_unedited;
    for (const std::shared_ptr<const EditResult>& result : m_results | std::views::reverse) {
        const size_t count = result->edits.size();
        if (count > longest->edits.size() && std::ranges::equal(result->edits, edits | std::views::take(count))) {
            longest = result;
        }
    }
    return longest;
}

void EditCache::retainResult(const std::shared_ptr<const EditResult>& result) {
    if (result == m_unedited) {
        return;
    }
    std::erase(m_results, result);
    m_results.push_back(result);
    if (m_results.size() > m_capacity) {
        m_results.erase(m_results.begin());
    }
}

}  // namespace rigtailor::editing
