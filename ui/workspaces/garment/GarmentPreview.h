#pragma once

#include "core/operations/garment/GarmentSetup.h"
#include "ui/session/ViewState.h"
#include "ui/workspaces/garment/GarmentColors.h"

namespace rigtailor::ui::workspaces {

/// The fit inputs that can change without rebinding.
struct FitParameters {
    garment::FitOptions options;
    std::vector<garment::GarmentEdits> edits;

    bool operator==(const FitParameters&) const = default;
};

/// Builds model instances for a garment binding: the body, and the garments with and without rigid parts.
class GarmentPreview {
public:
    enum Variant { Configured, NonRigid };

    GarmentPreview(std::shared_ptr<const operations::BoundGarmentSetup> boundSetup, const FitParameters& parameters);

    /// Applies `parameters` and refits the affected data. If `isPreview`, skips the slower skin weight update.
    void setParameters(const FitParameters& parameters, bool isPreview);

    /// Sets the per-vertex penetration depths of each variant. They are displayed until the next call.
    void setDepths(std::array<std::vector<float>, 2> depths);

    const std::shared_ptr<const operations::BoundGarmentSetup>& boundSetup() const { return m_boundSetup; }
    const FitParameters& parameters() const { return m_parameters; }
    const garment::Rigidity& rigidity() const { return m_variants[Configured].rigidity; }
    const garment::GarmentFit& fit() const { return m_variants[Configured].fit; }
    const Diagnostics& rigidityDiagnostics() const { return m_diagnostics; }

    const ModelBounds& bounds() const { return m_bounds; }
    float heightRatio() const { return m_heightRatio; }

    /// Returns model-space transforms on the refitted skeleton. A `clip` of -1 selects the bind pose.
    std::vector<Affine3f> computePose(int clip, float seconds) const;

    render::ModelInstance createBodyInstance(const std::vector<Affine3f>& modelFromBone) const;
    render::ModelInstance createGarmentInstance(Variant variant, const std::vector<Affine3f>& modelFromBone,
                                                GarmentColoring coloring) const;
    std::vector<Vector3f> skinGarments(Variant variant, std::span<const Affine3f> modelFromBone) const;

private:
    struct FitVariant {
        garment::Rigidity rigidity;
        garment::GarmentWeights weights;
        garment::GarmentFit fit;
        std::vector<float> depths;
        std::shared_ptr<const Model> model;
        std::vector<render::MeshOverrides> overrides;
        /// `coloring` and `coloredPose` form the cache key of `colors`, which avoids per-frame recomputation.
        mutable std::optional<GarmentColoring> coloring;
        mutable std::vector<Affine3f> coloredPose;
        mutable std::vector<render::VertexValues> colors;
    };

    void reshapeBody();
    void refitVariant(FitVariant& variant, bool updatesWeights);
    std::vector<render::MeshOverrides> createOverrides(const Model& model, const std::vector<Vector3f>& positions,
                                                       const std::vector<Vector3f>& normals) const;
    std::vector<float> computeColorValues(Variant variant, std::span<const Affine3f> modelFromBone,
                                          GarmentColoring coloring) const;

    std::shared_ptr<const operations::BoundGarmentSetup> m_boundSetup;
    FitParameters m_parameters;
    FitParameters m_weightParameters;
    Diagnostics m_diagnostics;
    std::shared_ptr<const Model> m_bodyModel;
    ModelBounds m_bounds;
    render::VertexValues m_bodyPositions;
    std::vector<render::MeshOverrides> m_bodyOverrides;
    Pose m_bindPose;
    std::vector<Affine3f> m_boneFromModel;
    float m_heightRatio = 1;
    std::array<FitVariant, 2> m_variants;
};

}  // namespace rigtailor::ui::workspaces
