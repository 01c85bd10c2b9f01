#pragma once

#include "core/editing/skeleton/EditContext.h"

namespace rigtailor::editing {

/// The immutable result of a stack. An edit that does not apply is skipped.
struct EditResult {
    EditStack edits;
    std::vector<EditStatus> statuses;  ///< Parallel to `edits`. The messages do not contain the edit's index.
    std::shared_ptr<const Model> model;
    std::vector<BoneId> boneIds;  ///< Parallel to the model's bones.
};

/// Recent results of stacks on one model, so that a change to a stack costs only the edits from that change on. Copies
/// share the results.
class EditCache {
public:
    EditCache() = default;
    explicit EditCache(const std::shared_ptr<const Model>& uneditedModel);

    /// Returns null unless the result of `edits` is cached.
    std::shared_ptr<const EditResult> findResult(const EditStack& edits) const;

    /// Returns the result of `edits`, computed from their longest cached prefix. Fails only if `job` is canceled.
    Result<std::shared_ptr<const EditResult>> computeResult(const EditStack& edits, const JobControl& job = {});

private:
    std::shared_ptr<const EditResult> findLongestPrefix(const EditStack& edits) const;
    /// Makes `result` the most recently used one, and evicts the least recently used ones.
    void retainResult(const std::shared_ptr<const EditResult>& result);

    std::shared_ptr<const EditResult> m_unedited;
    std::vector<std::shared_ptr<const EditResult>> m_results;  ///< The most recently used one is last.
    size_t m_capacity = 0;
};

}  // namespace rigtailor::editing
