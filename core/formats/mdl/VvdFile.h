#pragma once

#include "core/formats/mdl/MdlBones.h"
#include "core/formats/studio/MeshWelder.h"

namespace rigtailor::mdl {

inline constexpr int vvdVertexBytes = 48;

/// The LOD 0 vertices, indexed as in the MDL. Errors are recorded in the reader.
class VvdVertices {
public:
    VvdVertices(RecordReader& vvd, const MdlBones& bones);

    size_t size() const { return m_records.size(); }

    /// Reads vertex `index`, which must be less than `size()`, skinned to the bind pose. Returns the linear part of its
    /// skinning matrix.
    Matrix3d readVertex(size_t index, studio::StudioVertex& vertex);

private:
    RecordReader& m_vvd;
    std::vector<FileOffset> m_records;
    std::vector<Eigen::Affine3d> m_modelFromMesh;  ///< By bone; the identity unless the bones were edited.
};

}  // namespace rigtailor::mdl
