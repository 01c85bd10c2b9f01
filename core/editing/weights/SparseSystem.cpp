#include "core/editing/weights/SparseSystem.h"

#include <Eigen/SparseCholesky>

#include <future>
#include <thread>

namespace rigtailor::editing {

struct SparseSystem::Factors {
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> ldlt;
};

Result<SparseSystem> SparseSystem::factorize(int size, std::vector<MatrixEntry> lowerEntries, const JobControl& job) {
    std::packaged_task<std::shared_ptr<Factors>()> task([size, entries = std::move(lowerEntries)] {
        std::vector<Eigen::Triplet<double>> triplets;
        triplets.reserve(entries.size());
        for (const MatrixEntry& entry : entries) {
            triplets.emplace_back(entry.row, entry.column, entry.value);
        }
        Eigen::SparseMatrix<double> matrix(size, size);
        matrix.setFromTriplets(triplets.begin(), triplets.end());
        auto factors = std::make_shared<Factors>();
        factors->ldlt.compute(matrix);
        return factors;
    });
    // Eigen cannot be interrupted, so it runs on a thread that owns its data and is detached on cancellation.
    std::future<std::shared_ptr<Factors>> future = task.get_future();
    std::thread worker(std::move(task));
    while (future.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (const Status status = JobControl{job.stop}.reportProgress(0, {}); !status) {
            worker.detach();
            return status.error();
        }
    }
    worker.join();
    SparseSystem system;
    system.m_factors = future.get();
    if (system.m_factors->ldlt.info() != Eigen::Success) {
        return makeError("edit.unsolvable", {}, "The linear system has no unique solution.");
    }
    return system;
}

void SparseSystem::solve(std::vector<double>& values) const {
    Eigen::Map<Eigen::VectorXd> mapped(values.data(), std::ssize(values));
    mapped = m_factors->ldlt.solve(mapped).eval();
}

}  // namespace rigtailor::editing
