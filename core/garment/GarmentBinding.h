#pragma once

#include "core/base/JobControl.h"
#include "core/formats/mhclo/MhcloText.h"
#include "core/garment/BodyMesh.h"
#include "core/math/TriangleTree.h"

#include <memory>

namespace rigtailor::garment {

struct GarmentFile {
    fs::path path;
    std::shared_ptr<const Model> model;
    BodyGroupSelection selection;
    std::optional<mhclo::MhcloText> authored;  ///< An MHCLO binding, with one row per vertex of the file's only mesh.
};

struct GarmentObject {
    size_t file = 0;
    std::string key;  ///< The UTF-8 name, unique within its file; settings are keyed by it.
    Mesh mesh;        ///< In model space, unskinned, with the binding's material indices.
    std::uint32_t firstVertex = 0;
    std::uint32_t firstTriangle = 0;
    bool isAuthored = false;
    std::array<std::optional<mhclo::ScaleReference>, 3> scaleReferences;

    std::uint32_t getEndVertex() const { return firstVertex + static_cast<std::uint32_t>(mesh.positions.size()); }
};

/// Garments bound to a body: all data that is independent of shape and rigidity. Expensive to build.
struct GarmentBinding {
    std::shared_ptr<const BodyMesh> body;
    std::vector<fs::path> files;
    std::vector<GarmentObject> objects;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    MergedSurface surface;

    std::vector<mhclo::SurfaceAnchor> anchors;  ///< One per vertex, like the weights.
    std::vector<VertexWeights> nearestWeights;  ///< Skin weights at each anchor.
    std::vector<VertexWeights> clothWeights;    ///< `nearestWeights`, or their inpainted version.
    std::vector<bool> isSkinHidden;             ///< One per body vertex.

    std::span<const TriangleCorners> getTriangles(const GarmentObject& object) const {
        return std::span(surface.triangles).subspan(object.firstTriangle, object.mesh.countTriangles());
    }
    size_t findObjectIndex(std::uint32_t vertex) const;
    bool isTriangleHidden(const TriangleCorners& bodyTriangle) const;
};

/// Returns the index and key of each mesh to fit. Skips meshes named "body-reference..." or "...-ignore".
std::vector<std::pair<size_t, std::string>> findGarmentMeshes(const Model& model, const BodyGroupSelection& selection);

/// Fails with "garment.no-objects", "garment.too-large" or "job.cancelled". Warns about objects that are far from the
/// body, in other units or degenerate.
Result<GarmentBinding> bindGarments(std::shared_ptr<const BodyMesh> body, std::span<const GarmentFile> files,
                                    Diagnostics& diagnostics, const JobControl& job = {});

/// Evaluates the anchors of `object` on `bodyPositions` and writes its range of `fitted`. `offsetScale` applies to axes
/// without a scale reference.
void evaluateAnchors(const GarmentBinding& binding, const GarmentObject& object,
                     std::span<const Vector3f> bodyPositions, float offsetScale, std::span<Vector3f> fitted);

}  // namespace rigtailor::garment
