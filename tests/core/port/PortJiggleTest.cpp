#include "core/base/Numbers.h"
#include "core/source/compiler/QcJiggleBones.h"
#include "tests/core/port/PortedRig.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

using namespace source;

std::map<std::string, mdl::JiggleRule> readPortedJiggleRules(PortedRig& ported) {
    ReadContext context{ported.files, ported.diagnostics};
    const QcDescription qc = unwrap(readQc(ported.plan.paths.qc, context));
    std::map<std::string, mdl::JiggleRule> rules;
    for (const mdl::JiggleRule& rule : readQcJiggleRules(qc, ported.compiled.bones, ported.diagnostics)) {
        rules[ported.compiled.bones[rule.bone].name] = rule;
    }
    return rules;
}

/// Returns a humanoid with the spring "strand", which hangs `distance` meters behind the chest.
LabeledRig buildRigWithSpring(float distance) {
    LabeledRig rig = addProxyMesh(buildFamilyRig());
    SpringBone& spring = rig.model.springRig.springBones.emplace_back("strand");
    spring.joints.push_back({rig.roles.at("upperChest")});
    for (const BoneIndex bone :
         addBoneChain(rig.model, "strand", rig.roles.at("upperChest"), {0, 0.05F, -distance}, {0, -0.127F, 0}, 3)) {
        spring.joints.push_back({bone});
    }
    return rig;
}

}  // namespace

class PortJiggleTest : public QObject {
    Q_OBJECT
private slots:
    void alignsSpringJointsWithTheirChain() {
        LabeledRig rig = buildRigWithSpring(0.6F);
        addBoneChain(rig.model, "Hair", rig.roles.at("head"), {0, 0, -0.2F}, {0, -0.1F, 0}, 3);
        PortedRig ported(rig);
        const auto rules = readPortedJiggleRules(ported);
        QCOMPARE(rules.size(), size_t{2});
        for (const char* name : {"strand1", "strand2"}) {
            QVERIFY(rules.at(name).isFlexible && !rules.at(name).hasTipRange[1]);
            RT_COMPARE_NEAR(rules.at(name).length, 5, 0.01);
            QVERIFY(ported.getBone(name).modelFromBone.linear().col(2).isApprox(-Vector3d::UnitZ(), 1e-3));
        }
        PortedRig rigid(rig, {.settings = {.omitsJiggleBones = true}});
        QVERIFY(readPortedJiggleRules(rigid).empty() && contains(rigid.joinReport(), "strand1 and strand2."));
    }

    void limitsSwingTowardBody() {
        PortedRig ported(buildRigWithSpring(0.16F));
        const mdl::JiggleRule rule = readPortedJiggleRules(ported).at("strand1");
        QCOMPARE_GT(ported.getBone("strand1").modelFromBone.linear().col(1).y(), 0.8);
        QVERIFY(rule.hasTipRange[1]);
        QCOMPARE_LT(-rule.tipRanges[1].min, 0.75 * rule.tipRanges[1].max);
        RT_COMPARE_NEAR(rule.tipRanges[1].max, rule.maxAngle.value(), 1e-4);
    }

    void selectsChainsByName() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        for (const char* name : {"Hair_Back", "スカート", "Gear", "Detail"}) {
            addBoneChain(rig.model, name, rig.roles.at("hips"), {0, 0, -0.3F}, {0, -0.1F, 0}, 2);
        }
        PortedRig ported(rig);
        QCOMPARE_EQ(readPortedJiggleRules(ported) | std::views::keys | std::ranges::to<std::vector>(),
                    (std::vector<std::string>{"Hair_Back1", "スカート1"}));
        QVERIFY(ported.plan.inventory.jiggleChains.at(1).preset == JigglePreset::Cloth);
        PortedRig edited(
            rig, {.settings = {.jiggleChains = {{"Gear1", {.isEnabled = true}}, {"スカート1", {.isEnabled = false}}}}});
        QCOMPARE_EQ(readPortedJiggleRules(edited) | std::views::keys | std::ranges::to<std::vector>(),
                    (std::vector<std::string>{"Gear1", "Hair_Back1"}));
    }

    void appliesPresetAndOverridesToWholeChain() {
        PortedRig ported(
            buildRigWithSpring(0.16F),
            {.settings = {
                 .jiggleChains = {{"strand1", {.preset = JigglePreset::Stiff, .damping = 3, .maxAngleDegrees = 70}}}}});
        const mdl::JiggleRule rule = readPortedJiggleRules(ported).at("strand2");
        QCOMPARE(rule.pitchStiffness, 300.0);
        QCOMPARE(rule.yawDamping, 3.0);
        RT_COMPARE_NEAR(toDegrees(rule.maxAngle.value()), 70, 1e-3);
    }
};

RT_TEST_CLASS(PortJiggleTest);

}  // namespace rigtailor::test

#include "PortJiggleTest.moc"
