#pragma once

#include "ui/render/Batches.h"
#include "ui/render/PosedMesh.h"
#include "ui/render/Scene.h"
#include "ui/render/ViewInput.h"

#include <map>

namespace rigtailor::viewport {

/// Ray-casts against the posed, non-ghost instances. Skins every visible mesh once; valid until the scene changes.
class SurfacePicker {
public:
    SurfacePicker(const render::Scene& scene, const render::ViewOptions& options);

    std::optional<render::SurfacePoint> findNearestHit(const render::Ray& ray) const;

    /// These functions require a scene with a brush. A non-paintable surface occludes those behind it.
    std::optional<render::SurfacePoint> findPaintableHit(const render::Ray& ray) const;
    std::vector<render::BrushedVertex> findBrushedVertices(const render::SurfacePoint& center) const;

private:
    bool isPaintable(const render::InstanceMesh& mesh) const;

    const render::DrawList& m_drawList;
    std::vector<render::Batch> m_batches;
    std::map<render::InstanceMesh, render::PosedMesh> m_posed;
};

}  // namespace rigtailor::viewport
