#include "core/formats/studio/VtaReader.h"
#include "core/formats/studio/VtaWriter.h"
#include "core/formats/vrd/Vrd.h"
#include "core/formats/vrd/VrdWriter.h"
#include "core/source/compiler/VtaMatching.h"
#include "core/source/port/ConvexHull.h"
#include "core/source/port/FlexNames.h"
#include "core/source/port/MeshFiles.h"
#include "core/source/port/PortFlexes.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace source;

int generateIndex(int end) {
    return *rc::gen::resize(100, rc::gen::inRange(0, end));
}

/// Returns a point of a grid with `side` points per axis, so that points often coincide or are coplanar.
Vector3d generateGridPoint(int side) {
    return Eigen::Vector3i(generateIndex(side), generateIndex(side), generateIndex(side)).cast<double>();
}

/// Returns a mesh with two parts, and one flex that moves each vertex in one of three ways or not at all.
studio::StudioMesh generateFlexedMesh() {
    studio::StudioMesh mesh{.flexes = {{"shape"}}};
    const int vertexCount = 3 + generateIndex(20);
    for (int vertex = 0; vertex < vertexCount; ++vertex) {
        mesh.positions.emplace_back(generateGridPoint(2).cast<float>());
        mesh.normals.emplace_back(0, 0, 1);
        mesh.uvs.emplace_back(vertex, 0);
        mesh.influenceStarts.push_back(0);
        if (const int motion = generateIndex(4); motion > 0) {
            mesh.flexes[0].deltas.push_back({static_cast<std::uint32_t>(vertex), Vector3f::Unit(motion - 1)});
        }
    }
    for (int material = 0; material < 2; ++material) {
        mesh.parts.push_back({static_cast<std::uint32_t>(mesh.indices.size()), 3U * generateIndex(10), material});
        std::generate_n(std::back_inserter(mesh.indices), mesh.parts.back().indexCount,
                        [&] { return generateIndex(vertexCount); });
    }
    return mesh;
}

Vector3f findVertexDelta(const studio::StudioMesh& mesh, std::uint32_t vertex) {
    for (const studio::StudioFlex& flex : mesh.flexes) {
        if (const auto delta = std::ranges::find(flex.deltas, vertex, &studio::FlexDelta::vertex);
            delta != flex.deltas.end()) {
            return delta->position;
        }
    }
    return Vector3f::Zero();
}

}  // namespace

class PortPropertiesTest : public QObject {
    Q_OBJECT
private slots:
    void hullIsClosedConvexAndOnInputPoints() {
        QVERIFY(rc::check([] {
            std::vector<Vector3d> points(generateIndex(60));
            const int side = 2 + generateIndex(9);
            std::ranges::generate(points, [&] { return generateGridPoint(side); });
            const std::optional<ConvexHull> hull = fitConvexHull(points, 0.01);
            RC_PRE(hull.has_value());
            std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
            for (const auto& triangle : hull->triangles) {
                for (size_t corner = 0; corner < 3; ++corner) {
                    RC_ASSERT(edges.emplace(triangle[corner], triangle[(corner + 1) % 3]).second);
                }
            }
            RC_ASSERT(std::ranges::all_of(edges, [&](auto edge) { return edges.contains({edge.second, edge.first}); }));
            for (const Vector3d& vertex : hull->vertices) {
                RC_ASSERT(std::ranges::contains(points, vertex));
                RC_ASSERT(std::abs(hull->findNearestPlane(vertex).signedDistance(vertex)) < 1e-9);
            }
        }));
        QVERIFY(!fitConvexHull(std::vector<Vector3d>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, 0.01));
    }

    void packingPreservesCornersAndFlexes() {
        QVERIFY(rc::check([] {
            const studio::StudioMesh mesh = generateFlexedMesh();
            const size_t maxVertices = 3 + generateIndex(20);
            size_t corner = 0;
            for (const studio::StudioMesh& file : packMeshFiles({&mesh}, {}, maxVertices)) {
                RC_ASSERT(file.positions.size() <= maxVertices);
                for (const std::uint32_t vertex : file.indices) {
                    const std::uint32_t original = mesh.indices.at(corner++);
                    RC_ASSERT(file.uvs[vertex].x() == static_cast<float>(original));
                    RC_ASSERT((findVertexDelta(file, vertex) - findVertexDelta(mesh, original)).isZero());
                }
            }
            RC_ASSERT(corner == mesh.indices.size());
        }));
    }

    void vtaGivesEachVertexItsOwnMotion() {
        QVERIFY(rc::check([] {
            studio::StudioMesh mesh = generateFlexedMesh();
            separateCoincidentVertices(mesh);
            FileSource files;
            Diagnostics diagnostics;
            ReadContext context{files, diagnostics};
            files.addOverlay("face.vta", studio::writeVta({{"root"}}, mesh));
            studio::VtaFrames frames = unwrap(studio::readVta("face.vta", context));
            const VtaMatch match = matchVtaPoints(frames[0], 1, mesh);
            std::vector<Vector3f> deltas(mesh.positions.size(), Vector3f::Zero());
            for (const studio::VtaVertex& moved : frames[1]) {
                for (const std::uint32_t vertex : match.verticesByPoint[moved.point]) {
                    deltas[vertex] = moved.position - frames[0][moved.point].position;
                }
            }
            for (std::uint32_t vertex = 0; vertex < deltas.size(); ++vertex) {
                RC_ASSERT((deltas[vertex] - findVertexDelta(mesh, vertex)).norm() < 1e-4F);
            }
        }));
    }

    void vrdRoundTrips() {
        QVERIFY(rc::check([] {
            const auto generateRotation = [] { return Eigen::Quaterniond(eulerToRotation(generateGridPoint(7))); };
            const studio::StudioSkeleton bones{
                {"V.arm"}, {"V.hand", 0}, {"V.twist", 0, Isometry3d(Eigen::Translation3d(generateGridPoint(9)))}};
            const vrd::HelperTrigger trigger{1, generateRotation(), generateRotation(), generateGridPoint(9)};
            const vrd::HelperBone helper{2, 1, {trigger}};
            const vrd::VrdHelper read = unwrap(vrd::parseVrd(vrd::writeVrd({&helper, 1}, bones), {})).at(0);
            RC_ASSERT(read.bone + read.parent + read.control == "twistarmhand");
            RC_ASSERT(read.triggers.at(0).control.angularDistance(trigger.control) < 1e-4);
            RC_ASSERT(read.triggers.at(0).rotation.angularDistance(trigger.rotation) < 1e-4);
            RC_ASSERT((read.triggers.at(0).position - trigger.position).norm() < 1e-3);
        }));
    }

    void flexNameIsAnIdentifier() {
        QVERIFY(rc::check([](const std::string& text) {
            const std::string name = toFlexName(text);
            RC_ASSERT(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos);
            RC_ASSERT(name.find_first_of("0123456789") != size_t{0});
        }));
    }
};

RT_TEST_CLASS(PortPropertiesTest);

}  // namespace rigtailor::test

#include "PortPropertiesTest.moc"
