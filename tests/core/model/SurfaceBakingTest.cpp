#include "core/model/SurfaceBaking.h"

#include "core/model/Invariants.h"
#include "core/model/Reindexing.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class SurfaceBakingTest : public QObject {
    Q_OBJECT

    /// Returns two triangles at a right angle that share an edge and have one material each.
    static Model createFoldedQuad() {
        const Mesh mesh{.name = "Quad",
                        .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                        .normals = std::vector<Vector3f>(4, Vector3f::UnitX()),
                        .uvs = {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
                        .indices = {0, 1, 2, 1, 0, 3},
                        .parts = {{0, 3, 0}, {3, 3, 1}}};
        return {.meshes = {mesh},
                .materials = {{.name = "A", .texture = 0}, {.name = "B", .texture = 1}},
                .textures = {{"a", "a"}, {"b", "b"}}};
    }

private slots:
    void splitsVerticesBetweenMappings() {
        Model model = createFoldedQuad();
        QVERIFY(!needsSurfaceBaking(model));
        model.materials[1].textureMapping = {.offset = {10, 0}, .scale = {2, 2}};
        const Model baked = bakeSurfaces(model);
        RT_COMPARE_TEXT(getErrorCode(checkInvariants(baked, {})), "ok");
        const Mesh& mesh = baked.meshes[0];
        QCOMPARE(mesh.positions.size(), 6U);
        QCOMPARE(mesh.uvs[mesh.indices[1]].x(), 1.0F);
        QCOMPARE(mesh.uvs[mesh.indices[3]].x(), 12.0F);
        QVERIFY(!needsSurfaceBaking(baked));
    }

    void bakesFlatNormals() {
        Mesh mesh = createFoldedQuad().meshes[0];
        mesh.hasFlatNormals = true;
        bakeFlatNormals(mesh);
        QCOMPARE(mesh.normals[mesh.indices[0]].z(), 1.0F);
        QCOMPARE(mesh.normals[mesh.indices[4]].y(), 1.0F);
    }

    void removesUnusedMaterialsAndTextures() {
        Model model = createFoldedQuad();
        model.meshes[0].parts[0].material = 1;
        removeUnusedMaterials(model);
        QCOMPARE(model.materials.size(), 1U);
        QCOMPARE(model.textures.size(), 1U);
        RT_COMPARE_TEXT(model.textures[model.materials[model.meshes[0].parts[0].material].texture].name, "b");
    }
};

RT_TEST_CLASS(SurfaceBakingTest);

}  // namespace rigtailor::test

#include "SurfaceBakingTest.moc"
