#pragma once

#include "core/editing/Edit.h"

#include <memory>

namespace rigtailor::editing {

/// Applies `edit`, which has passed `validateEdit` and satisfies `isWeightEdit`. Unskinned and rigid meshes are not
/// changed.
Status applyWeightEdit(Model& model, const Edit& edit, Diagnostics& diagnostics, const JobControl& job = {});

/// The fraction of the skin's size within which `MirrorWeights` accepts a surface as the counterpart of a vertex.
inline constexpr float maxMirrorDistance = 0.03F;

struct WeightChange {
    int mesh = 0;
    std::uint32_t vertex = 0;
    float weight = 0;  ///< The painted bone's new weight.
};

/// Paints the weights of one bone. `PaintWeights` replays its strokes through this class, so the results are equal.
/// A stroke with `weight` 1 adds and one with 0 subtracts; see `WeightStroke::isSmoothing` for the third mode.
class WeightBrush {
public:
    /// Takes time proportional to the vertex count, so keep the brush while the model is unchanged.
    explicit WeightBrush(const Model& model);
    WeightBrush(WeightBrush&&) noexcept;
    WeightBrush& operator=(WeightBrush&&) noexcept;
    ~WeightBrush();

    /// Starts a stroke on `bone`, on top of the earlier strokes. The points of `settings` are ignored.
    void beginStroke(BoneIndex bone, const WeightStroke& settings);

    /// Adds the bind-pose model-space `point` to the stroke, and returns the vertices that it affects.
    std::vector<WeightChange> addDab(const Vector3f& point);

    /// Returns the current stroke, for `Edit::strokes`.
    const WeightStroke& getStroke() const;

    /// Returns the current weight of `bone` for each vertex of `mesh`; empty for an unskinned or rigid mesh.
    std::vector<float> getBoneWeights(int mesh, BoneIndex bone) const;

    /// Stores the weights of all strokes in `model`, which must equal the constructor's argument.
    void storeWeights(Model& model) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

}  // namespace rigtailor::editing
