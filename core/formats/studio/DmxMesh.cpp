#include "core/formats/studio/DmxMesh.h"

#include "core/formats/studio/DmxField.h"
#include "core/formats/studio/StudioFlexes.h"
#include "core/formats/studio/StudioLimits.h"
#include "core/math/Triangulation.h"

namespace rigtailor::studio {
namespace {

class DmxMeshBuilder {
public:
    DmxMeshBuilder(const DmxDocument& document, const DmxSkeleton& skeleton, const DmxShape& shape,
                   std::vector<bool> isFlexed)
        : m_document(document), m_skeleton(skeleton), m_shape(shape),
          m_positions(*shape.vertexData, "positions", "position$0"),
          m_normals(*shape.vertexData, "normals", "normal$0"),
          m_uvs(*shape.vertexData, "textureCoordinates", "texcoord$0"), m_skin(*shape.vertexData),
          m_hasVUp(shape.vertexData->getNumber({"flipVCoordinates"}, 0) != 0), m_isFlexed(std::move(isFlexed)) {}

    /// Adds the polygons in `faces`, a list of corner indices in which -1 terminates each polygon.
    Status addFaces(std::span<const double> faces, int material) {
        for (const double entry : faces) {
            if (entry < 0) {
                endPolygon(material);
                continue;
            }
            const std::optional<size_t> corner = toDmxIndex(entry, m_positions.cornerCount());
            if (!corner) {
                return makeMeshError("a face with a corner that does not exist");
            }
            RT_CHECK(readCorner(*corner));
            m_polygon.push_back(m_welder.addVertex(m_vertex));
            m_cornerOfVertex.resize(m_welder.vertexCount(), *corner);
            m_outline.push_back(m_vertex.position);
        }
        endPolygon(material);
        return {};
    }

    StudioMesh buildMesh(DmxFlexes& states, Diagnostics& diagnostics) && {
        StudioMesh mesh = std::move(m_welder).buildMesh(std::string(m_shape.mesh->name));
        if (Result<std::vector<StudioFlex>> flexes = states.readFlexes(m_shape, m_cornerOfVertex)) {
            addFlexes(mesh, *std::move(flexes));
        } else {
            diagnostics.push_back(makeWarning("dmx.unread-flexes", {m_document.file},
                                              "The flexes of '{}' are omitted. {}", mesh.name, flexes.error().message));
        }
        return mesh;
    }

private:
    Diagnostic makeMeshError(std::string_view cause) const {
        return m_document.makeParseError(std::format("Mesh '{}' has {}", m_shape.mesh->name, cause));
    }

    Status readCorner(size_t corner) {
        const auto position = m_positions.getValue(corner);
        const auto normal = m_normals.getValue(corner);
        const auto uv = m_uvs.getValue(corner);
        if (!position || !normal || !uv) {
            return makeMeshError("a corner whose position, normal or UV does not exist");
        }
        if (!isInSafeRange(*position) || !isInSafeRange(*uv)) {
            return makeMeshError("a position or UV that is not finite or is out of range");
        }
        m_vertex.position = (m_shape.modelFromShape * *position).cast<float>();
        m_vertex.normal =
            (m_shape.modelFromShape.linear() * (isInSafeRange(*normal) ? *normal : Vector3d(0, 0, 0))).cast<float>();
        m_vertex.uv = Eigen::Vector2d(uv->x(), m_hasVUp ? uv->y() : 1 - uv->y()).cast<float>();
        const size_t point = *m_positions.getIndex(corner);
        m_vertex.flexKey = m_isFlexed[point] ? static_cast<std::uint32_t>(point + 1) : 0;
        if (!m_skin.isPresent()) {
            m_vertex.influences.assign(1, {m_shape.bone, 1});
            return {};
        }
        return readInfluences(point);
    }

    Status readInfluences(size_t position) {
        const size_t count = toDmxIndex(m_skin.jointsPerPosition, limits::influencesPerVertex.maximum + 1).value_or(0);
        if ((position + 1) * count > std::min(m_skin.joints.size(), m_skin.weights.size())) {
            return makeMeshError("fewer weights than positions");
        }
        m_vertex.influences.clear();
        for (size_t influence = position * count; influence < (position + 1) * count; ++influence) {
            const std::optional<size_t> joint = toDmxIndex(m_skin.joints[influence], m_skeleton.boneOfJoint.size());
            const BoneIndex bone = joint ? m_skeleton.boneOfJoint[*joint] : noBone;
            const double weight = m_skin.weights[influence];
            if (!isInSafeRange(weight) || (bone == noBone && weight > 0)) {
                return makeMeshError("an invalid weight or joint index");
            }
            if (bone != noBone) {
                m_vertex.influences.push_back({bone, static_cast<float>(weight)});
            }
        }
        if (m_vertex.influences.empty()) {
            if (count == 0 || m_skeleton.bones.empty()) {
                return makeMeshError("an invalid joint count");
            }
            m_vertex.influences.push_back({std::max(m_shape.bone, 0), 0});
        }
        return {};
    }

    void endPolygon(int material) {
        for (const auto& [a, b, c] : triangulatePolygon(m_outline)) {
            m_welder.addTriangle(material, {m_polygon[a], m_polygon[b], m_polygon[c]});
        }
        m_polygon.clear();
        m_outline.clear();
    }

    const DmxDocument& m_document;
    const DmxSkeleton& m_skeleton;
    const DmxShape& m_shape;
    DmxField<3> m_positions;
    DmxField<3> m_normals;
    DmxField<2> m_uvs;
    DmxSkin m_skin;
    bool m_hasVUp;
    std::vector<bool> m_isFlexed;  ///< By position index.
    std::vector<size_t> m_cornerOfVertex;
    MeshWelder m_welder;
    StudioVertex m_vertex;
    std::vector<std::uint32_t> m_polygon;
    std::vector<Vector3f> m_outline;
};

}  // namespace

Result<StudioMesh> readDmxMesh(const DmxDocument& document, const DmxSkeleton& skeleton, const DmxShape& shape,
                               MaterialNames& materials, DmxFlexes& flexes, Diagnostics& diagnostics) {
    DmxMeshBuilder builder(document, skeleton, shape, flexes.findFlexedPositions(shape));
    for (const DmxElement* faceSet : document.getChildren(shape.mesh, "faceSets")) {
        if (faceSet == nullptr) {
            continue;
        }
        const DmxElement* material = document.findChild(faceSet, "material");
        const std::string_view name = material == nullptr ? "" : material->getString("mtlName");
        RT_CHECK(checkLimit(limits::studioNameBytes, name.size(), {document.file}));
        RT_CHECK(builder.addFaces(faceSet->findAttribute({"faces"}).numbers, materials.getOrAddIndex(name)));
    }
    return std::move(builder).buildMesh(flexes, diagnostics);
}

}  // namespace rigtailor::studio
