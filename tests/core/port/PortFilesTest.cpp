#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/builtin/RetargetSample.h"
#include "core/commands/CommandRun.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/formats/image/Image.h"
#include "core/formats/vmt/Vmt.h"
#include "core/source/port/MeshFiles.h"
#include "core/source/port/PortNames.h"
#include "core/source/port/VertexColors.h"
#include "tests/core/port/PortedRig.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {
namespace {

using namespace commands;
using namespace image;
using namespace operations;
using namespace source;

/// Returns `count` disjoint triangles with one material each.
studio::StudioMesh createDisjointTriangles(std::uint32_t count) {
    studio::StudioMesh mesh;
    for (std::uint32_t corner = 0; corner < 3 * count; ++corner) {
        mesh.positions.emplace_back(corner, 0, 0);
        mesh.normals.emplace_back(0, 0, 1);
        mesh.uvs.emplace_back(0, 0);
        mesh.influenceStarts.push_back(0);
        mesh.indices.push_back(corner);
        if (corner % 3 == 0) {
            mesh.parts.push_back({corner, 3, static_cast<int>(corner / 3)});
        }
    }
    return mesh;
}

}  // namespace

class PortFilesTest : public QObject {
    Q_OBJECT

    struct Fixture : TemporaryDirectory {
        explicit Fixture(const Model& model = builtin::buildSampleTarget()) {
            WriteReport report;
            unwrap(commitFiles(unwrap(gltf::writeGltf(model, getPath("hero.glb"), report))));
        }

        CommandResult runPort(const Json& extra = Json::object()) {
            Json arguments{{"path", formatPath(getPath("hero.glb"))}, {"out", formatPath(getPath("öut"))}};
            arguments.update(extra);
            return runCommand(session, {"model.port", arguments.dump()});
        }

        Session session;
    };

private slots:
    void writesLoadableTexturedPort() {
        Fixture fixture;
        const auto result = fixture.runPort({{"reference", "hl2_male"}, {"height", 66}});
        QCOMPARE(result.exitStatus, ExitStatus::Success);
        for (const char* word : {"First-person arms", "NPC", "twist helpers"}) {
            QVERIFY2(contains(result.text, word), word);
        }
        QVERIFY(contains(fixture.readFile("öut/hero.qc"), "$includemodel \"m_anm.mdl\""));
        QVERIFY(contains(fixture.readFile("öut/lua/autorun/hero_playermodel.lua"),
                         "player_manager.AddValidModel(\"hero\", \"models/player/hero/hero.mdl\")"));
        const Asset opened = unwrap(openAsset(fixture.getPath("öut/hero.qc")));
        QVERIFY(opened.diagnostics.empty());
        QVERIFY(!opened.model->materials.empty());
        QVERIFY(std::ranges::none_of(opened.model->materials, [](const Material& item) { return item.texture < 0; }));
        const auto eyes = std::ranges::find(opened.model->attachments, "eyes", &Attachment::name);
        const Skeleton& skeleton = opened.model->skeleton;
        const Affine3f modelFromEyes =
            toModelSpace(skeleton, skeleton.bindPose)[eyes->bone] * eyes->boneFromAttachment.matrix();
        QVERIFY(modelFromEyes.linear().col(0).isApprox(Vector3f::UnitZ(), 1e-3F));
        QVERIFY(modelFromEyes.linear().col(2).isApprox(Vector3f::UnitY(), 1e-3F));
        RT_COMPARE_NEAR(modelFromEyes.translation().y() / studio::metersPerSourceUnit, 60, 4);
    }

    void preservesExistingFilesAndPorts() {
        Fixture fixture;
        fixture.writeFile("öut/hero.qc", "// mine");
        QCOMPARE(fixture.runPort().exitStatus, ExitStatus::Failure);
        RT_COMPARE_TEXT(fixture.readFile("öut/hero.qc"), "// mine");
        QVERIFY(findByCode(fixture.runPort({{"force", true}}).diagnostics, "port.replaced"));
        RT_COMPARE_TEXT(fixture.readFile("öut/hero.qc.bak"), "// mine");
        const auto first = fixture.takeSnapshot();
        QCOMPARE(fixture.runPort().exitStatus, ExitStatus::Success);
        QCOMPARE_EQ(fixture.takeSnapshot(), first);
        QCOMPARE(fixture.runPort({{"name", "giant"}, {"height", 85}}).exitStatus, ExitStatus::Success);
        QVERIFY(std::ranges::includes(fixture.takeSnapshot(), first));
        const Json selfPort{{"path", formatPath(fixture.getPath("öut/hero.qc"))}};
        RT_COMPARE_TEXT(fixture.runPort(selfPort).diagnostics.back().code, "file.is-input");
    }

    void neverRewritesCustomInclude() {
        Fixture fixture;
        QCOMPARE(fixture.runPort().exitStatus, ExitStatus::Success);
        QVERIFY(contains(fixture.readFile("öut/hero_arms.qc"), "$include \"hero_custom.qci\""));
        fixture.writeFile("öut/hero_custom.qci", "$contents solid");
        const auto result = fixture.runPort({{"force", true}, {"height", 60}, {"no_npc", true}});
        QVERIFY(result.exitStatus == ExitStatus::Success && !findByCode(result.diagnostics, "port.user-edited"));
        RT_COMPARE_TEXT(fixture.readFile("öut/hero_custom.qci"), "$contents solid");
        QVERIFY(!fs::exists(fixture.getPath("öut/hero_npc_hostile.qc")) &&
                fs::exists(fixture.getPath("öut/hero_arms.qc")));
    }

    void writesNothingWithoutCompilerOrGame() {
        Fixture fixture;
        const auto before = fixture.takeSnapshot();
        const std::string missing = formatPath(fixture.getPath("missing"));
        QCOMPARE(fixture.runPort({{"compile", true}, {"compiler", missing}}).exitStatus, ExitStatus::Error);
        QCOMPARE(fixture.runPort({{"survivor", "zoey"}, {"game", missing}}).exitStatus, ExitStatus::Error);
        QCOMPARE_EQ(fixture.takeSnapshot(), before);
    }

    void writesNoFilesForInvalidInput() {
        Fixture fixture;
        const auto before = fixture.takeSnapshot();
        const auto incomplete = fixture.runPort({{"set", {{"leftHand", ""}}}});
        QCOMPARE(incomplete.exitStatus, ExitStatus::Failure);
        const std::string message = findByCode(incomplete.diagnostics, "map.missing")->message;
        QVERIFY(contains(message, "left hand") && contains(message, "Map"));
        QCOMPARE(fixture.runPort({{"reference", "l4d2_bill"}}).exitStatus, ExitStatus::Error);
        QCOMPARE(fixture.runPort({{"height", 0}}).exitStatus, ExitStatus::Error);
        QCOMPARE(fixture.runPort({{"dry_run", true}}).exitStatus, ExitStatus::Success);
        QCOMPARE_EQ(fixture.takeSnapshot(), before);
        RT_COMPARE_TEXT(Fixture(createChainModel()).runPort().diagnostics.back().code, "map.not-humanoid");
        RT_COMPARE_TEXT(Fixture(buildFamilyRig().model).runPort().diagnostics.back().code, "port.no-mesh");
    }

    void appliesAndUndoesStoredOptions() {
        Fixture fixture;
        const auto runCommand = [&](const Request& request) { return commands::runCommand(fixture.session, request); };
        runCommand({"model.open", Json{{"path", formatPath(fixture.getPath("hero.glb"))}}.dump()});
        runCommand({"port.set", R"({"asset_id": 1, "height": 20, "name": "Tiny Tim"})"});
        const auto tiny = runCommand({"model.port", R"({"asset_id": 1})"});
        QVERIFY(findByCode(tiny.diagnostics, "port.height"));
        const std::string qc = fixture.readFile("tiny_tim_playermodel/tiny_tim.qc");
        QVERIFY(contains(qc, "player/tiny_tim/tiny_tim.mdl"));
        runCommand({"edit.undo"});
        QVERIFY(!findByCode(runCommand({"model.port", R"({"asset_id": 1})"}).diagnostics, "port.height"));
    }

    void mergesStoredMapsByKey() {
        Fixture fixture;
        const auto runCommand = [&](const Request& request) { return commands::runCommand(fixture.session, request); };
        runCommand({"model.open", Json{{"path", formatPath(fixture.getPath("hero.glb"))}}.dump()});
        runCommand({"port.set", R"({"asset_id": 1, "meshes": {"hat": {"role": "toggle"}}})"});
        runCommand({"port.set", R"({"asset_id": 1, "meshes": {"coat": {"role": "omitted"}}})"});
        const auto result = runCommand({"model.port", R"({"asset_id": 1, "dry_run": true})"});
        QVERIFY(contains(findByCode(result.diagnostics, "port.unknown-setting")->message, "coat and hat"));
    }

    void sanitizesAndReportsNames() {
        RT_COMPARE_TEXT(sanitizePortFileName("../My Hero.001"), "my_hero_001");
        RT_COMPARE_TEXT(sanitizePortFileName("NUL"), "nul_1");
        QVERIFY(sanitizePortFileName("初音").starts_with("unnamed_") &&
                sanitizePortFileName("初音") != sanitizePortFileName("巡音"));
        const PortedRig ported(addProxyMesh(buildFamilyRig()), {.name = "Zoë\");\nquit"});
        QVERIFY(contains(ported.getFileBytes(formatPath(ported.plan.paths.lua.filename())),
                         "AddValidModel(\"Zoë_)__quit\", "));
        QVERIFY(findByCode(ported.diagnostics, "port.renamed"));
    }

    void convertsColorsAndTexturesToMaterials() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        rig.model.textures = {{"white", encodePng({2, 1, {255, 255, 255, 255, 255, 255, 255, 0}})}, {"bad", "RIFF"}};
        rig.model.materials = {{"Hair", {0.2158F, 1, 0, 1}, 0, AlphaMode::Mask, 0.3F, true}, {"hair", {1, 0, 0, 1}, 1}};
        Mesh& mesh = rig.model.meshes.at(0);
        mesh.parts = {{0, 3, 0}, {3, static_cast<std::uint32_t>(mesh.indices.size() - 3), 1}};
        const PortedRig ported(rig);
        const vmt::Vmt hair = unwrap(vmt::parseVmt(ported.getFileBytes("hair.vmt"), {}));
        RT_COMPARE_TEXT(std::string(hair.getString("$basetexture")), "models/player/hero/hair");
        QVERIFY(hair.isEnabled("$alphatest") && hair.isEnabled("$nocull") &&
                hair.getNumber("$alphatestreference", 0) == 0.3);
        const Image tinted = unwrap(decodeImage(ported.getFileBytes("hair.vtf")));
        RT_COMPARE_NEAR(tinted.rgba[0], 128, 3);
        QCOMPARE_GT(int{tinted.rgba[3]}, 240);
        QCOMPARE_LT(int{tinted.rgba.back()}, 15);
        QCOMPARE(unwrap(decodeImage(ported.getFileBytes("hair_2.vtf"))).rgba[0], 255);
        QVERIFY(findByCode(ported.diagnostics, "port.texture"));
    }

    void bakesVertexColorsIntoPalette() {
        Model model{.meshes = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
                                .indices = {0, 1, 2, 1, 3, 2},
                                .parts = {{0, 6}}}}};
        QVERIFY(!bakeVertexColors(model));
        model.meshes[0].attributes = {{"COLOR_0", 3, {1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0.6474F}}};
        const Model baked = bakeVertexColors(model).value();
        const Mesh& original = model.meshes[0];
        const Mesh& mesh = baked.meshes[0];
        const Image palette =
            unwrap(decodeImage(baked.textures.at(baked.materials.at(mesh.parts[0].material).texture).bytes));
        for (size_t corner = 0; corner < 6; ++corner) {
            QCOMPARE_EQ(mesh.positions[mesh.indices[corner]], original.positions[original.indices[corner]]);
            const Eigen::Vector2i pixel = (mesh.uvs[mesh.indices[corner]] * palette.width).cast<int>();
            const size_t offset = 4UZ * (pixel.y() * palette.width + pixel.x());
            QCOMPARE(palette.rgba[offset], 255);
            RT_COMPARE_NEAR(palette.rgba[offset + 2], corner < 3 ? 0 : 128, 5);
        }
    }

    void portsVertexColorsAndAvoidsStockMenuName() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        rig.model.materials = {{"skin"}};
        Mesh& mesh = rig.model.meshes.at(0);
        mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size()), 0}};
        mesh.attributes = {{"COLOR_0", 3, std::vector(3 * mesh.positions.size(), 0.2158F)}};
        const PortedRig ported(rig, {.name = "zombie"});
        RT_COMPARE_NEAR(unwrap(decodeImage(ported.getFileBytes("skin.vtf"))).rgba[1], 128, 5);
        QVERIFY(contains(ported.getFileBytes("zombie_playermodel.lua"), "\"zombie (custom)\""));
    }

    void usesBaseColorForInvalidTextures() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        rig.model.textures = {{"cut", "RIFF"}};
        rig.model.materials = {
            {.name = "lost", .baseColor = {0, 0, 0, 1}, .textureFileName = "lost.png"},
            {.name = "cut", .texture = 0, .textureFileName = "cut.png", .untexturedColor = Vector3f(0, 1, 0)},
            {.name = "black", .baseColor = {0, 0, 0, 1}}};
        Mesh& mesh = rig.model.meshes.at(0);
        mesh.parts = {{0, 3, 0}, {3, 3, 1}, {6, static_cast<std::uint32_t>(mesh.indices.size() - 6), 2}};
        const PortedRig ported(rig);
        for (const auto& [file, red, green] :
             {std::tuple{"lost.vtf", 128, 128}, {"cut.vtf", 0, 255}, {"black.vtf", 0, 0}}) {
            const Image image = unwrap(decodeImage(ported.getFileBytes(file)));
            RT_COMPARE_NEAR(image.rgba[0], red, 4);
            RT_COMPARE_NEAR(image.rgba[1], green, 4);
        }
        const std::string report = joinText(ported.plan.report.dropped, "\n");
        QVERIFY(contains(report, "lost.png") && contains(report, "cut.png"));
        QCOMPARE(std::ranges::count(ported.diagnostics, "port.texture", &Diagnostic::code), 2);
    }

    void normalizesImplausibleHeightByDefault() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        QVERIFY(!findByCode(PortedRig(rig).diagnostics, "port.height-normalized"));
        for (Pose* pose : {&rig.model.skeleton.bindPose, &rig.model.skeleton.nodePose}) {
            pose->front().scale *= 100;
            pose->front().translation *= 100;
        }
        const PortedRig normalized(rig);
        QCOMPARE(normalized.plan.height, 72.0);
        QVERIFY(findByCode(normalized.diagnostics, "port.height-normalized"));
        const PortedRig explicitHeight(rig, {.height = 250});
        QCOMPARE(explicitHeight.plan.height, 250.0);
        QVERIFY(!findByCode(explicitHeight.diagnostics, "port.height-normalized"));
    }

    void splitsMeshOverVertexLimit() {
        const studio::StudioMesh triangles = createDisjointTriangles(7);
        const std::vector<studio::StudioMesh> files = packMeshFiles({&triangles}, {}, 10);
        QCOMPARE(files.size(), size_t{3});
        QCOMPARE(files[1].positions.size(), size_t{9});
        QCOMPARE(files[2].positions[files[2].indices.at(2)].x(), 20.0F);
        QCOMPARE(files[2].parts.at(0).material, 6);

        LabeledRig rig = addProxyMesh(buildFamilyRig());
        const Mesh mesh = rig.model.meshes.at(0);
        rig.model.meshes.assign(maxVerticesPerFile / mesh.positions.size() + 1, mesh);
        const PortedRig ported(rig);
        QCOMPARE(ported.compiled.meshes.size(), size_t{2});
        QCOMPARE(ported.compiled.meshes[0].indices.size() + ported.compiled.meshes[1].indices.size(),
                 rig.model.meshes.size() * mesh.indices.size());
    }
};

RT_TEST_CLASS(PortFilesTest);

}  // namespace rigtailor::test

#include "PortFilesTest.moc"
