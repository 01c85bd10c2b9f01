#pragma once

#include "core/base/JobControl.h"

#include <memory>
#include <vector>

namespace rigtailor::editing {

struct MatrixEntry {
    int row = 0;
    int column = 0;
    double value = 0;
};

/// A symmetric positive definite matrix, factorized once for many right-hand sides.
class SparseSystem {
public:
    /// `lowerEntries` are on or below the diagonal; duplicates are summed. Fails with "job.cancelled" as soon as a stop
    /// is requested, or with "edit.unsolvable".
    static Result<SparseSystem> factorize(int size, std::vector<MatrixEntry> lowerEntries, const JobControl& job);

    /// Replaces the right-hand side in `values` with the solution.
    void solve(std::vector<double>& values) const;

private:
    struct Factors;
    std::shared_ptr<const Factors> m_factors;
};

}  // namespace rigtailor::editing
