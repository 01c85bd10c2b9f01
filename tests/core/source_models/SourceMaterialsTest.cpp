#include "core/source/SourceMaterials.h"

#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

/// Loads the materials in `names` for a model at `addon/models/coat/coat.mdl`.
struct MaterialFixture {
    MaterialFixture(const TemporaryDirectory& directory, const std::vector<std::string>& names) {
        model.meshes.emplace_back();
        for (const std::string& name : names) {
            model.meshes[0].parts.push_back({0, 0, static_cast<int>(model.materials.size())});
            model.materials.push_back({name});
        }
        FileSource files;
        ReadContext context{files, diagnostics};
        const std::vector<std::string> directories{"models\\absent\\", "\\Models\\Coat"};
        source::loadSourceMaterials(model, directories, directory.writeFile("addon/models/coat/coat.mdl", ""), context);
    }

    std::string getTexture(int material) const {
        return std::string(model.textures.at(model.materials.at(material).texture).bytes.view());
    }

    Model model;
    Diagnostics diagnostics;
};

}  // namespace

class SourceMaterialsTest : public QObject {
    Q_OBJECT
private slots:
    void searchesDirectoriesIgnoringCase() {
        const TemporaryDirectory directory;
        directory.writeFile(
            "addon/Materials/models/coat/WOOL.vmt",
            R"(VertexLitGeneric { $basetexture "Models\Shared\Wool.vtf" $color2 "[.5 1 1]" $alphatest 1 $nocull 1 })");
        directory.writeFile("addon/Materials/models/coat/lace.vmt",
                            "VertexLitGeneric { $basetexture models/shared/wool $translucent 1 }");
        directory.writeFile("addon/Materials/models/shared/wool.vtf", "wool pixels");
        const MaterialFixture fixture(directory, {"wool", "lace.001"});
        QVERIFY(fixture.diagnostics.empty());
        RT_COMPARE_TEXT(fixture.getTexture(1), "wool pixels");
        QCOMPARE(fixture.model.textures.size(), 1U);
        const Material& wool = fixture.model.materials[0];
        RT_COMPARE_NEAR(wool.baseColor.x(), 0.2176, 1e-3);
        QVERIFY(wool.isDoubleSided && wool.alphaMode == AlphaMode::Mask);
        QCOMPARE(fixture.model.materials[1].alphaMode, AlphaMode::Blend);
    }

    void findsFilesInSourceDirectory() {
        const TemporaryDirectory directory;
        directory.writeFile("addon/models/coat/wool.vmt", "VertexLitGeneric { $basetexture models/elsewhere/weave }");
        directory.writeFile("addon/models/coat/textures/weave.tga", "weave");
        directory.writeFile("addon/models/coat/lace.png", "lace");
        directory.writeFile("addon/models/coat/release/materials/models/coat/silk.vtf", "silk");
        const MaterialFixture fixture(directory, {"wool", "lace", "silk"});
        RT_COMPARE_TEXT(fixture.getTexture(0) + fixture.getTexture(1) + fixture.getTexture(2), "weavelacesilk");
    }

    void appliesPatchesOverTheirBase() {
        const TemporaryDirectory directory;
        directory.writeFile("addon/materials/models/coat/red.vmt",
                            R"(patch { include "materials/base.vmt" replace { $basetexture red } })");
        directory.writeFile("addon/materials/base.vmt", "VertexLitGeneric { $basetexture grey $nocull 1 }");
        directory.writeFile("addon/materials/red.vtf", "red");
        const MaterialFixture fixture(directory, {"red"});
        RT_COMPARE_TEXT(fixture.getTexture(0), "red");
        QVERIFY(fixture.model.materials[0].isDoubleSided);
    }

    void warnsOfMalformedMaterials() {
        const TemporaryDirectory directory;
        directory.writeFile("addon/materials/loop.vmt", "patch { include materials/loop.vmt }");
        directory.writeFile("addon/materials/cut.vmt", "VertexLitGeneric { \"$base");
        const MaterialFixture fixture(directory, {"loop", "cut"});
        QVERIFY(findByCode(fixture.diagnostics, "vmt.patch-cycle") && findByCode(fixture.diagnostics, "vmt.syntax"));
        QVERIFY(!hasErrors(fixture.diagnostics));
    }

    void reportsMissingMaterialsOnce() {
        const TemporaryDirectory directory;
        directory.writeFile("addon/materials/leak.vmt", "VertexLitGeneric { $basetexture ../private }");
        directory.writeFile("addon/private.png", "outside the materials directory");
        const MaterialFixture fixture(directory, {"wool", "leak"});
        QVERIFY(fixture.model.textures.empty());
        QCOMPARE(fixture.diagnostics.size(), 2U);
        RT_COMPARE_TEXT(fixture.diagnostics[0].code, "texture.outside-directory");
        QVERIFY(contains(fixture.diagnostics[0].message, "addon/private.png"));
        QCOMPARE(fixture.diagnostics[1].severity, Severity::Info);
        QVERIFY(contains(fixture.diagnostics[1].message, "wool and leak"));
    }
};

RT_TEST_CLASS(SourceMaterialsTest);

}  // namespace rigtailor::test

#include "SourceMaterialsTest.moc"
