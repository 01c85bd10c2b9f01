#include "core/formats/mdl/VvdFile.h"

#include "core/formats/studio/StudioLimits.h"

namespace rigtailor::mdl {

VvdVertices::VvdVertices(RecordReader& vvd, const MdlBones& bones) : m_vvd(vvd) {
    const int count = vvd.readInt(16);
    const FileOffset first = vvd.resolveOffset(0, 56);
    const std::vector<FileOffset> fixups = vvd.readTable(0, 48, 52, 12);
    if (fixups.empty()) {
        m_records = vvd.readTable(first, count, vvdVertexBytes);
    }
    // Vertices are sorted by LOD; concatenating the fixup ranges restores mesh order.
    for (const FileOffset fixup : fixups) {
        const FileOffset start = first + FileOffset{vvd.readInt(fixup + 4)} * vvdVertexBytes;
        m_records.append_range(vvd.readTable(start, vvd.readInt(fixup + 8), vvdVertexBytes));
    }
    if (const FileOffset tangents = vvd.resolveOffset(0, 60); tangents != 0) {
        vvd.checkRange(tangents, count, 16);  // Tangents are last, so this detects truncation.
    }
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(bones.skeleton);
    for (size_t bone = 0; bone < modelFromBone.size(); ++bone) {
        m_modelFromMesh.push_back(Eigen::Affine3d(modelFromBone[bone].matrix()) * bones.encodings[bone].boneFromMesh);
    }
}

Matrix3d VvdVertices::readVertex(size_t index, studio::StudioVertex& vertex) {
    constexpr int maxInfluences = 3;
    const FileOffset record = m_records[index];
    const int influenceCount =
        m_vvd.checkIndex(m_vvd.readValue<std::uint8_t>(record + 15), maxInfluences + 1, "A count of weights");
    const Vector3d position = m_vvd.readVector(record + 16);
    // studiomdl preserves NaN normals from the source file.
    const Vector3d normal = Vector3f(m_vvd.readValue<std::array<float, 3>>(record + 28).data()).cast<double>();

    vertex.influences.clear();
    Eigen::Matrix4d blended = Eigen::Matrix4d::Zero();
    double totalWeight = 0;
    for (int influence = 0; influence < std::max(influenceCount, 1); ++influence) {
        const BoneIndex bone = m_vvd.checkIndex(m_vvd.readValue<std::uint8_t>(record + 12 + influence),
                                                m_modelFromMesh.size(), "A vertex's bone");
        const double weight = influenceCount <= 1 ? 1 : std::max(m_vvd.readFloat(record + 4 * influence), 0.0);
        vertex.influences.push_back({bone, static_cast<float>(weight)});
        blended += weight * m_modelFromMesh[bone].matrix();
        totalWeight += weight;
    }
    const auto modelFromMesh = totalWeight > 0 ? Eigen::Affine3d(blended / totalWeight) : Eigen::Affine3d::Identity();
    const Vector3d posed = modelFromMesh * position;
    if (!studio::isInSafeRange(posed)) {
        m_vvd.setError("A vertex position is out of range");
    }
    vertex.position = posed.cast<float>();
    const Vector3d posedNormal = Vector3d(modelFromMesh.linear() * normal).normalized();
    vertex.normal = (studio::isInSafeRange(normal) ? posedNormal : Vector3d(0, 0, 0)).cast<float>();
    vertex.uv = Eigen::Vector2d(m_vvd.readFloat(record + 40), 1 - m_vvd.readFloat(record + 44)).cast<float>();
    return modelFromMesh.linear();
}

}  // namespace rigtailor::mdl
