#include "core/model/Invariants.h"
#include "core/source/game/DisplayModel.h"
#include "core/source/game/FacePose.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

class AppearanceTest : public QObject {
    Q_OBJECT

    /// A head with a "skin" triangle and an "eye" triangle, whose first corner is in front of (1, 0, 0).
    struct HeadFixture {
        HeadFixture() {
            const std::string nodes = "version 1\nnodes\n0 \"head\" -1\nend\nskeleton\ntime 0\n0 0 0 5 0 0 1\nend\n";
            const std::string skin = "skin\n0 -4 0 0 0 -1 0 0 0\n0 -3 0 0 0 -1 0 0 0\n0 -3 0 1 0 -1 0 0 0\n";
            directory.writeFile("head.smd",
                                nodes + "triangles\n" + skin +
                                    "eye\n0 1 -1 0 0 -1 0 0 0\n0 2 -1 0 0 -1 0 0 0\n0 1 -1 1 0 -1 0 0 0\nend\n");
            directory.writeFile("low.smd", nodes + "triangles\n" + skin + "end\n");
            directory.writeFile("head.vta", nodes + "vertexanimation\ntime 0\n0 -4 0 0 0 -1 0\ntime 1\n0 -4 0 1 0 -1 "
                                                    "0\ntime 2\n0 -4 0 2 0 -1 0\nend\n");
        }

        source::DisplayModel loadModel(const std::string& modelLines, const std::string& commands = {},
                                       source::DisplayVariant variant = {}) {
            const fs::path qc =
                directory.writeFile("head.qc", "$model head head.smd {\n" + modelLines + "\n}\n" + commands);
            FileSource files;
            diagnostics.clear();
            ReadContext context{files, diagnostics};
            return unwrap(source::loadDisplayModel(qc, false, variant, context));
        }

        /// Returns the weight of a flex with the rule `expression`, where the controller a is 0.5 and b is 0.25.
        float evaluateRule(const std::string& expression) {
            const auto display = loadModel(
                "flexfile head.vta {\nflex smile frame 1\n}\nflexcontroller face a range -1 1 b\nlocalvar half\n"
                "%half = a / 2\n%smile = " +
                expression);
            return source::computeFlexWeights(display.appearance, {{"a", 0.5}, {"b", 0.25}}).at(0).at(0);
        }

        TemporaryDirectory directory;
        Diagnostics diagnostics;
    };

    static constexpr const char* eyeballLines =
        "eyeball left head 1 0 0 eye 2 0 unused 4\nflexcontroller eyes range -30 30 eyes_updown eyes_rightleft\n";

private slots:
    void evaluatesFlexRule_data() {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<float>("expected");
        QTest::newRow("precedence") << "1 - a*b - b" << 0.625F;
        QTest::newRow("functions") << "max(min(a,b), -1) * (1+1)" << 0.5F;
        QTest::newRow("local variable") << "%half + 1E-1" << 0.35F;
        QTest::newRow("continuation") << "a + \\\\\n b" << 0.75F;
        QTest::newRow("division by zero") << "a / 0" << 0.0F;
        QTest::newRow("saturation") << "a * 4" << 1.0F;
    }

    void evaluatesFlexRule() {
        QFETCH(QString, expression);
        QFETCH(float, expected);
        HeadFixture fixture;
        RT_COMPARE_NEAR(fixture.evaluateRule(expression.toStdString()), expected, 1e-6);
        QVERIFY(findByCode(fixture.diagnostics, "qc.unread-flexes") == nullptr);
    }

    void skipsInvalidFlexRuleWithItsLine() {
        HeadFixture fixture;
        for (const std::string& expression : {std::string("a + unknown"), std::string("(a"), std::string(200, '(')}) {
            QCOMPARE(fixture.evaluateRule(expression), 0.0F);
            QCOMPARE(findByCode(fixture.diagnostics, "qc.unread-flexes")->location.line, 8);
        }
    }

    void givesValidWeightForAnyExpression() {
        HeadFixture fixture;
        QVERIFY(rc::check([&] {
            const auto tokens = rc::gen::element<std::string>("a", "b", "%half", "%", "(", ")", "max(", ",", "+", "-",
                                                              "*", " / ", "1e30", "0", " ");
            const auto parts = *rc::gen::container<std::vector<std::string>>(tokens);
            const float weight = fixture.evaluateRule(parts | std::views::join | std::ranges::to<std::string>());
            RC_ASSERT(weight >= 0 && weight <= 1);
        }));
    }

    void crossfadesFlexStages() {
        const auto display = HeadFixture().loadModel("flexfile head.vta {\nflex open frame 1 position 0.5\nflex open "
                                                     "frame 2\n}\nflexcontroller face jaw\n%open = jaw");
        QCOMPARE_EQ(source::computeFlexWeights(display.appearance, {{"jaw", 0.25}}).at(0), (std::vector{0.5F, 0.0F}));
        QCOMPARE_EQ(source::computeFlexWeights(display.appearance, {{"jaw", 0.875}}).at(0),
                    (std::vector{0.25F, 0.75F}));
    }

    void drivesEyelidFromItsControls() {
        const auto display = HeadFixture().loadModel(
            std::string(eyeballLines) +
            "eyelid upper head.vta lowerer 1 -0.5 neutral 0 0.1 raiser 2 0.6 eyeball left\nflexcontroller face blink\n"
            "%upper_lowerer = blink\n%upper_neutral = 1 - blink");
        RT_COMPARE_NEAR(source::computeFlexWeights(display.appearance, {}).at(0).at(0), 0, 1e-6);
        RT_COMPARE_NEAR(source::computeFlexWeights(display.appearance, {{"blink", 1}}).at(0).at(0), 1, 1e-6);
        QCOMPARE_GT(source::computeFlexWeights(display.appearance, {{"eyes_updown", 20}}).at(0).at(0), 0.3);
    }

    void projectsIrisAlongGaze() {
        HeadFixture fixture;
        const auto display = fixture.loadModel(eyeballLines);
        const auto computeUvs = [&](const mdl::FlexValues& values) {
            return display.irises.buildModel(display.appearance.flexRules, values).meshes.at(0).uvs;
        };
        const std::vector<Vector2f> uvs = computeUvs({});
        QVERIFY(uvs.at(0).isApprox(Vector2f(0.5, 0.5), 1e-4));
        QVERIFY(uvs.at(1).isApprox(Vector2f(0.75, 0.5), 1e-4));
        QVERIFY(uvs.at(2).isApprox(Vector2f(0.5, 0.25), 1e-4));
        RT_COMPARE_NEAR(computeUvs({{"eyes_rightleft", 30}}).at(0).x(), 0.375, 1e-2);
        unwrap(checkInvariants(source::buildExportModel(display, {}), {}));

        fixture.directory.writeFile("materials/eye.vmt", "VertexLitGeneric { }");
        QVERIFY(fixture.loadModel(eyeballLines).irises.sourceMeshes().empty());
    }

    void selectsSkinAndLod() {
        HeadFixture fixture;
        const std::string commands =
            "$texturegroup skins {\n{ Skin.tga }\n{ bloody }\n}\n$lod 10 {\nremovemesh skin\n}\n"
            "$lod 20 {\nreplacemodel head.smd low\nreplacematerial skin plain\n}\n$shadowlod { }\n";
        const auto listMaterials = [&](source::DisplayVariant variant) {
            const auto display = fixture.loadModel("", commands, variant);
            std::string names;
            for (const MeshPart& part : display.model->meshes.at(0).parts) {
                names += display.model->materials.at(part.material).name + ' ';
            }
            return names;
        };
        RT_COMPARE_TEXT(listMaterials({}), "skin eye ");
        RT_COMPARE_TEXT(listMaterials({.skin = 1}), "bloody eye ");
        RT_COMPARE_TEXT(listMaterials({.lod = 1}), "eye ");
        RT_COMPARE_TEXT(listMaterials({.lod = 2}), "plain ");
        QCOMPARE_EQ(fixture.loadModel("", commands).appearance.lodDistances, (std::vector{0.0, 10.0, 20.0}));
    }

    void readsCollisionModelWithJointLimits() {
        const auto display = HeadFixture().loadModel("", "$collisionjoints low.smd {\n$jointconstrain HEAD y limit -8 "
                                                         "75 0\n$jointconstrain head z fixed -5 5 0\n}\n");
        const mdl::CollisionSolid& solid = display.appearance.collisionSolids.at(0);
        RT_COMPARE_NEAR(solid.corners.at(0).z(), -5, 1e-5);
        QVERIFY(solid.jointLimits.value().isApprox({Vector3d(0, -8, 0), Vector3d(0, 75, 0)}));
        QCOMPARE(display.collision->meshes.at(0).countTriangles(), 1U);
    }
};

RT_TEST_CLASS(AppearanceTest);

}  // namespace rigtailor::test

#include "AppearanceTest.moc"
