#include "core/model/MeshSpace.h"

#include "core/model/Invariants.h"
#include "tests/support/Test.h"

#include <limits>

namespace rigtailor::test {
namespace {

/// Returns a mesh without triangles that spans several parallel batches.
Mesh createMultiBatchMesh() {
    const auto repeatVector = [](const Vector3f& value) { return std::vector<Vector3f>(40'000, value); };
    return {.name = "Dense",
            .positions = repeatVector({1, 2, 3}),
            .normals = repeatVector({0, 1, 0}),
            .morphs = {{"Grow", repeatVector({1, 0, 0}), repeatVector({1, 0, 0})}}};
}

}  // namespace

class MeshSpaceTest : public QObject {
    Q_OBJECT
private slots:
    void transformsEveryVertexOnce() {
        Mesh mesh = createMultiBatchMesh();
        transformVertices(mesh, Affine3f(Eigen::Scaling(2.0F)));
        QCOMPARE(std::ranges::count(mesh.positions, Vector3f(2, 4, 6)), std::ssize(mesh.positions));
        QCOMPARE(std::ranges::count(mesh.normals, Vector3f(0, 1, 0)), std::ssize(mesh.positions));
        QCOMPARE(std::ranges::count(mesh.morphs[0].positionDeltas, Vector3f(2, 0, 0)), std::ssize(mesh.positions));
        QCOMPARE(std::ranges::count(mesh.morphs[0].normalDeltas, Vector3f(1, 0, 0)), std::ssize(mesh.positions));
    }

    void rejectsInfinityInLastDelta() {
        Model model;
        model.meshes.push_back(createMultiBatchMesh());
        QVERIFY(checkInvariants(model, {}).has_value());
        model.meshes[0].morphs[0].positionDeltas.back().z() = std::numeric_limits<float>::infinity();
        QVERIFY(!checkInvariants(model, {}).has_value());
    }
};

RT_TEST_CLASS(MeshSpaceTest);

}  // namespace rigtailor::test

#include "MeshSpaceTest.moc"
