#include "core/formats/image/Image.h"
#include "tests/core/formats/exchange/ImportResult.h"
#include "tests/core/formats/exchange/TextSamples.h"

#include <format>

namespace rigtailor::test {

class ObjTest : public QObject {
    Q_OBJECT
private slots:
    void readsAllTextEncodings() {
        const auto objs = createEncodingVariants(sampleObj);
        const auto mtls = createEncodingVariants(
            "newmtl red cloth\n  Kd 1 0 0\nTr 0.25\nnewmtl skin\nKd 0 0 0\nmap_Kd -s 1 1 -clamp on maps\\my skin.png");
        for (size_t index = 0; index < objs.size(); ++index) {
            const std::string png = image::encodePng({1, 1, {1, 2, 3, 4}});
            const ImportResult file("a.txt", objs[index], {{"My Things.MTL", mtls[index]}, {"maps/my skin.png", png}});
            QCOMPARE(file->format, FileFormat::Obj);
            QVERIFY(file.diagnostics.empty());
            QCOMPARE(file->meshes.size(), 2);
            const Mesh& pad = file->meshes[0];
            RT_COMPARE_TEXT(pad.name, "left pad");
            QCOMPARE(pad.indices, (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
            QCOMPARE(pad.uvs.at(0), Vector2f(0.25F, 0.75F));
            QVERIFY(pad.attributes.empty());
            QCOMPARE(file->materials.at(pad.parts.at(0).material).baseColor, Vector4f(1, 0, 0, 0.75F));
            const Material& skin = file->materials.at(pad.parts.at(1).material);
            QCOMPARE(skin.baseColor, Vector4f(1, 1, 1, 1));
            RT_COMPARE_TEXT(file->textures.at(skin.texture).name, "my skin.png");
            RT_COMPARE_POINT(file->meshes[1].positions.at(2), 0.5F, 2, 0);
            RT_COMPARE_POINT(file->meshes[1].normals.at(2), 0, 0, 1);
        }
    }

    void readsMaterialMaps() {
        const ImportResult file(
            "a.obj", sampleObj,
            {{"my things.mtl",
              "newmtl red cloth\nmap_Bump -bm 2 -s 2 4 -o 0.5 0.25 normal.png\nmap_Ke gray.png\nmap_Ks gray.png\n"
              "newmtl skin\nKd 1 0 0\nbump gray.png\nmap_d black.png"},
             {"normal.png", image::encodePng({1, 1, {128, 128, 255, 255}})},
             {"gray.png", image::encodePng({1, 1, {128, 128, 128, 255}})},
             {"black.png", image::encodePng({1, 1, {0, 0, 0, 255}})}});
        const Material& cloth = file->materials.at(0);
        RT_COMPARE_TEXT(file->textures.at(cloth.normalTexture.texture).name, "normal.png");
        QCOMPARE(cloth.normalScale, 2.0F);
        QCOMPARE(Vector2f(cloth.normalTexture.mapping.matrix() * Vector2f(0, 1)), Vector2f(0.5F, 0.75F));
        RT_COMPARE_POINT(cloth.emissiveColor, 1, 1, 1);
        const Material& skin = file->materials.at(1);
        QCOMPARE(skin.normalTexture.texture, -1);
        QCOMPARE(skin.baseColor, Vector4f(1, 0, 0, 1));
        QCOMPARE(skin.alphaMode, AlphaMode::Mask);
        QCOMPARE(unwrap(image::decodeImage(file->textures.at(skin.texture).bytes)).rgba.at(3), 0);
        QCOMPARE(file->unreadFeatures, (FeatureCounts{{"bump map", 1}, {"specular map", 1}}));
    }

    void opensWithoutMtlFile() {
        const ImportResult file("a.obj", sampleObj);
        QCOMPARE(file->materials.size(), 2);
        QCOMPARE(file->materials[0].baseColor, Vector4f(0.6F, 0.6F, 0.6F, 1));
        QVERIFY(findByCode(file.diagnostics, "obj.missing-materials"));
    }

    void triangulatesConcavePolygonWithColors() {
        const ImportResult file("dart.obj", "v 0 0 0 1 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nf 1 2 3 4");
        const Mesh& mesh = file->meshes.at(0);
        RT_COMPARE_TEXT(mesh.name, "dart");
        QCOMPARE(mesh.countTriangles(), 2);
        QCOMPARE(std::ranges::count(mesh.indices, 3), 2);
        QCOMPARE(mesh.parts.at(0).material, -1);
        QCOMPARE(mesh.attributes.at(0).values.at(1), 0.0F);
        QCOMPARE(mesh.attributes[0].values.at(5), 1.0F);
    }

    void preservesPolygonAreaFromAnyStartVertex() {
        // Polygons: a reflex vertex on a diagonal, a square with a hole, a duplicate vertex, and a 400-vertex comb.
        std::vector<std::pair<std::vector<std::array<int, 2>>, float>> shapes{
            {{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}, 3},
            {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8},
            {{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}}, 3},
            {{{0, 0}, {200, 0}}, 400}};
        for (int x = 200; x > 0; x -= 2) {
            shapes.back().first.insert(shapes.back().first.end(), {{x, 3}, {x - 1, 3}, {x - 1, 1}, {x - 2, 1}});
        }
        for (auto& [corners, area] : shapes) {
            for (int start = 0; start < 20; ++start) {
                std::ranges::rotate(corners, corners.begin() + 1);
                if (start == 10) {
                    std::ranges::reverse(corners);
                }
                std::string text;
                std::string face = "f";
                for (size_t corner = 0; corner < corners.size(); ++corner) {
                    text += std::format("v {} {} 0\n", corners[corner][0], corners[corner][1]);
                    face += std::format(" {}", corner + 1);
                }
                const Mesh mesh = ImportResult("a.obj", text + face)->meshes.at(0);
                float totalArea = 0;
                for (size_t first = 0; first < mesh.indices.size(); first += 3) {
                    const auto getCorner = [&](size_t corner) { return mesh.positions[mesh.indices[first + corner]]; };
                    totalArea += (getCorner(1) - getCorner(0)).cross(getCorner(2) - getCorner(0)).norm() / 2;
                }
                QCOMPARE(totalArea, area);
            }
        }
    }

    void reportsErrorLineNumber() {
        const std::vector<std::tuple<const char*, const char*, int>> errorCases{
            {"v 1 1 0", "v 1,5 1 0", 6}, {"v 1 1 0", "v 1 1", 6}, {"3/1/1", "9/1/1", 12},
            {"3/1/1", "3/2/1", 12},      {"3/1/1", "0/1/1", 12},  {" 3/1/1", "", 12}};
        for (const auto& [from, to, line] : errorCases) {
            const ImportResult file("a.obj", replaceFirst(sampleObj, from, to));
            RT_COMPARE_TEXT(file.getCode(), "obj.damaged");
            QCOMPARE(file.result.error().location.line, line);
        }
    }
};

RT_TEST_CLASS(ObjTest);

}  // namespace rigtailor::test

#include "ObjTest.moc"
