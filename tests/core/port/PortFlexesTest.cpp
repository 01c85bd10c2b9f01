#include "core/source/port/PortFlexes.h"

#include "core/source/port/FlexNames.h"
#include "tests/core/port/PortedRig.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

using namespace source;

constexpr float unitsPerMeter = 1 / 0.0254F;

/// Returns a humanoid whose last mesh is a patch on the head, with one morph per entry of `morphs`.
LabeledRig buildRigWithFace(const std::vector<std::pair<std::string, Vector3f>>& morphs) {
    LabeledRig rig = addProxyMesh(buildFamilyRig());
    addBoneMesh(rig.model, rig.roles.at("head"));
    rig.model.meshes.back().skin.joints[0].boneFromMesh.translation() = Vector3f(0, 0.03F, 0.15F);
    for (const auto& [name, delta] : morphs) {
        rig.model.meshes.back().morphs.push_back({name, {delta, delta, delta}});
    }
    return rig;
}

/// Returns the deltas of the compiled flex `name`.
std::vector<Vector3f> listFlexDeltas(const PortedRig& ported, std::string_view name) {
    std::vector<Vector3f> deltas;
    for (const studio::StudioMesh& mesh : ported.compiled.meshes) {
        for (const studio::StudioFlex& flex : mesh.flexes) {
            if (flex.name == name) {
                deltas.append_range(flex.deltas | std::views::transform(&studio::FlexDelta::position));
            }
        }
    }
    return deltas;
}

const PortMorphEntry& getMorphEntry(const PortedRig& ported, std::string_view key) {
    const std::vector<PortMorphEntry>& entries = ported.plan.inventory.morphs;
    return entries.at(std::ranges::find(entries, key, &PortMorphEntry::key) - entries.begin());
}

}  // namespace

class PortFlexesTest : public QObject {
    Q_OBJECT
private slots:
    void convertsNames() {
        for (const auto& [name, expected] : {std::pair{"まばたき", "blink"},
                                             {"ウィンク２右", "wink_2_right"},
                                             {"Face.M_F00_000_00_Fcl_ALL_Joy", "all_joy"},
                                             {"eyeBlinkLeft", "eye_blink_left"},
                                             {"vrc.v_aa", "v_aa"},
                                             {"2nd (wide)", "morph_2nd_wide"},
                                             {"Max", "morph_max"},
                                             {"謎", ""}}) {
            RT_COMPARE_TEXT(toFlexName(name), expected);
        }
    }

    void sumsExpressionsAndNamesEngineControllers() {
        LabeledRig rig = buildRigWithFace({{"a", {0.01F, 0, 0}}, {"b", {0, 0.02F, 0}}, {"open", {0, -0.01F, 0}}});
        rig.model.expressions = {{"blink", true, false, {{1, 0, 1}, {1, 1, 0.5F}}}, {"aa", true, false, {{1, 2, 1}}}};
        const PortedRig ported(rig);
        const std::vector<Vector3f> blink = listFlexDeltas(ported, "blink");
        QCOMPARE(blink.size(), size_t{3});
        QVERIFY(blink[0].isApprox(Vector3f(0.01F, 0, 0.01F) * unitsPerMeter, 1e-3F));
        RT_COMPARE_TEXT(getMorphEntry(ported, "aa").controller, "jaw_drop");
        RT_COMPARE_TEXT(getMorphEntry(ported, "open").controller, "jaw_drop");
        QVERIFY(contains(ported.getFileBytes("hero.qc"), "%jaw_drop = jaw_drop"));
        QVERIFY(listFlexDeltas(PortedRig(rig, {.settings = {.omitsFlexes = true}}), "blink").empty());
    }

    void combinesBlinkFromBothEyes() {
        const PortedRig ported(buildRigWithFace({{"eyeBlinkLeft", {0.01F, 0, 0}}, {"eyeBlinkRight", {0.02F, 0, 0}}}));
        RT_COMPARE_NEAR(listFlexDeltas(ported, "blink").at(0).x(), 0.03 * unitsPerMeter, 1e-3);
    }

    void keepsVisemesOverLimitAndNamesTheRest() {
        std::vector<std::pair<std::string, Vector3f>> morphs{{"hide", {1, 0, 0}}};
        for (int index = 0; index < 100; ++index) {
            morphs.emplace_back(std::format("shape{}", index), Vector3f(0, 0.01F, 0));
        }
        morphs.emplace_back("い", Vector3f(0, 0, 0.01F));
        const PortedRig ported(buildRigWithFace(morphs));
        QCOMPARE(ported.compiled.meshes.back().flexes.size(), maxFlexControllers);
        RT_COMPARE_TEXT(getMorphEntry(ported, "い").controller, "ih");
        QVERIFY(contains(ported.joinReport(),
                         "flex controllers: shape94, shape95, shape96, shape97, shape98 and shape99."));
        QVERIFY(contains(ported.joinReport(), "displacement: hide."));
    }

    void omitsMorphOverVertexLimit() {
        LabeledRig rig = buildRigWithFace({{"muscular", {0.001F, 0, 0}}});
        rig.model.meshes.insert(rig.model.meshes.end(), maxFlexedVertices / 3, Mesh(rig.model.meshes.back()));
        rig.model.meshes.back().morphs.push_back({"smile", std::vector(3, Vector3f(0, 0.01F, 0))});
        const PortedRig ported(rig, {.settings = {.omitsArms = true, .omitsNpcs = true}});
        QVERIFY(contains(ported.joinReport(), "flexed vertices: muscular."));
        QCOMPARE(listFlexDeltas(ported, "smile").size(), size_t{3});
    }

    void bakesMorphIntoMesh() {
        const LabeledRig rig = buildRigWithFace({{"nose", {0, 0, 0.1F}}});
        const auto getLastY = [](const PortedRig& ported) {
            return ported.compiled.meshes.back().positions.back().y();
        };
        const PortedRig baked(rig, {.settings = {.morphs = {{"nose", {MorphRole::Baked, 0.5}}}}});
        RT_COMPARE_NEAR(getLastY(baked) - getLastY(PortedRig(rig)), -0.05 * unitsPerMeter, 1e-3);
        QVERIFY(listFlexDeltas(baked, "nose").empty());
    }

    void removesDefaultWeightOfOmittedMorphOrFlex() {
        LabeledRig rig = buildRigWithFace({{"nose", {0, 0, 0.1F}}});
        const auto getLastY = [](const PortedRig& ported) {
            return ported.compiled.meshes.back().positions.back().y();
        };
        const float restY = getLastY(PortedRig(rig));
        rig.model.meshes.back().morphs[0].defaultWeight = 1;
        RT_COMPARE_NEAR(getLastY(PortedRig(rig, {.settings = {.morphs = {{"nose", {MorphRole::Omitted}}}}})), restY,
                        1e-3);
        const PortedRig flexed(rig, {.settings = {.morphs = {{"nose", {MorphRole::Flex}}}}});
        RT_COMPARE_NEAR(listFlexDeltas(flexed, "nose").at(0).y(), -0.1 * unitsPerMeter, 1e-3);
    }

    void keepsMotionOfCoincidentLips() {
        LabeledRig rig = buildRigWithFace({{"open", {0, 0.01F, 0}}});
        rig.model.meshes.push_back(rig.model.meshes.back());
        rig.model.meshes.back().morphs[0].positionDeltas.assign(3, {0, -0.01F, 0});
        const std::vector<Vector3f> deltas = listFlexDeltas(PortedRig(rig), "open");
        QCOMPARE(deltas.size(), size_t{6});
        QCOMPARE(std::ranges::count_if(deltas, [](const Vector3f& delta) { return delta.z() > 0; }), 3);
    }

    void convertsEyeBonesToLookFlexes() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        for (const auto& [role, x] : {std::pair{"leftEye", 0.03F}, {"rightEye", -0.03F}}) {
            rig.roles[role] = rig.model.skeleton.add({role, rig.roles.at("head")}, {.translation = {x, 0.08F, 0.12F}});
            addBoneMesh(rig.model, rig.roles[role]);
            rig.model.meshes.back().skin.joints[0].boneFromMesh.translation().z() = 0.03F;
        }
        const PortedRig ported(rig);
        for (const auto& [name, direction] : {std::pair{"eyes_look_up", Vector3f(0, 0, 1)},
                                              {"eyes_look_down", Vector3f(0, 0, -1)},
                                              {"eyes_look_left", Vector3f(1, 0, 0)},
                                              {"eyes_look_right", Vector3f(-1, 0, 0)}}) {
            const std::vector<Vector3f> deltas = listFlexDeltas(ported, name);
            QCOMPARE(deltas.size(), size_t{6});
            QCOMPARE_GT(deltas[0].normalized().dot(direction), 0.9F);
        }
    }
};

RT_TEST_CLASS(PortFlexesTest);

}  // namespace rigtailor::test

#include "PortFlexesTest.moc"
