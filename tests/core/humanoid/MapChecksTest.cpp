#include "core/humanoid/MapChecks.h"

#include "tests/core/humanoid/Expectations.h"

#include <format>

namespace rigtailor::test {
namespace {

using namespace humanoid;

/// Returns the distinct severity and code pairs, such as "error map.side".
std::string formatCheckResults(const LabeledRig& rig, const HumanoidMap& map, MapProfile profile = MapProfile::Vrm) {
    std::string text;
    for (const Diagnostic& diagnostic : checkMap(rig.model, map, profile)) {
        const std::string entry = std::format("{} {}", getSeverityName(diagnostic.severity), diagnostic.code);
        if (!contains(text, entry)) {
            text.append(text.empty() ? "" : ", ").append(entry);
        }
    }
    return text;
}

}  // namespace

class MapChecksTest : public QObject {
    Q_OBJECT
    const LabeledRig m_rig = buildFamilyRig("daz");
    const HumanoidMap m_correctMap = getExpectedMap(m_rig);

private slots:
    void acceptsCorrectMap() { RT_COMPARE_TEXT(formatCheckResults(m_rig, m_correctMap, MapProfile::Strict), ""); }

    void reportsMissingRolesByProfile() {
        HumanoidMap map = m_correctMap;
        map[Role::Neck] = noBone;
        RT_COMPARE_TEXT(formatCheckResults(m_rig, map), "");
        RT_COMPARE_TEXT(formatCheckResults(m_rig, map, MapProfile::Strict), "error map.missing");
        RT_COMPARE_TEXT(formatCheckResults(m_rig, {}), "error map.missing");
    }

    void detectsDuplicateBone() {
        HumanoidMap map = m_correctMap;
        map[Role::Neck] = map[Role::Head];
        RT_COMPARE_TEXT(formatCheckResults(m_rig, map), "error map.duplicate");
        RT_COMPARE_TEXT(checkMap(m_rig.model, map).at(0).bone, "head");
    }

    void findsSwappedSidesAtAnyFacing() {
        for (const float degrees : {0.0F, 90.0F, 180.0F}) {
            const LabeledRig rig = transformRig(m_rig, {makeRotation(Vector3f::UnitY(), degrees)});
            RT_COMPARE_TEXT(formatCheckResults(rig, m_correctMap), "");
            RT_COMPARE_TEXT(formatCheckResults(rig, m_correctMap.swapSides()), "error map.side");
            for (const Role role : {Role::LeftUpperArm, Role::LeftHand, Role::LeftUpperLeg, Role::LeftFoot}) {
                HumanoidMap map = m_correctMap;
                std::swap(map[role], map[getMirrorRole(role)]);
                QVERIFY2(contains(formatCheckResults(rig, map), "error map.side"), getRoleName(role).c_str());
            }
        }
    }

    void acceptsCrossedLegs() {
        const LabeledRig rig = rotateJoint(m_rig, "leftUpperLeg", makeRotation(Vector3f::UnitZ(), -30));
        RT_COMPARE_TEXT(formatCheckResults(rig, m_correctMap), "");
    }

    void skipsSideCheckWithoutFacing() {
        const LabeledRig rig =
            buildHumanoid({"> a@hips > b@spine > c@head\nb > d%@upperArm > e%@lowerArm > f%@hand\n"
                           "a > g%@upperLeg > h%@lowerLeg~0.09,0.5,0 > i%@foot~0.09,0.08,0 > heel.%~0.09,0,-0.08"});
        RT_COMPARE_TEXT(formatCheckResults(rig, getExpectedMap(rig)), "");
        RT_COMPARE_TEXT(formatCheckResults(rig, getExpectedMap(rig).swapSides()), "");
    }

    void reportsInvertedAndDetachedRoles() {
        HumanoidMap map = m_correctMap;
        std::swap(map[Role::Spine], map[Role::Chest]);
        RT_COMPARE_TEXT(formatCheckResults(m_rig, map), "error map.order");
        const LabeledRig detached = buildFamilyRig("rigify");
        RT_COMPARE_TEXT(formatCheckResults(detached, getExpectedMap(detached)), "warning map.order");
    }

    void detectsOffByOneLimbs() {
        HumanoidMap fromKnee = m_correctMap;
        fromKnee[Role::LeftUpperLeg] = m_correctMap[Role::LeftLowerLeg];
        fromKnee[Role::LeftLowerLeg] = m_correctMap[Role::LeftFoot];
        fromKnee[Role::LeftFoot] = std::exchange(fromKnee[Role::LeftToes], noBone);
        RT_COMPARE_TEXT(formatCheckResults(m_rig, fromKnee), "warning map.ratio");

        HumanoidMap fromCollar = m_correctMap;
        fromCollar[Role::LeftHand] = m_correctMap[Role::LeftLowerArm];
        fromCollar[Role::LeftLowerArm] = m_correctMap[Role::LeftUpperArm];
        fromCollar[Role::LeftUpperArm] = std::exchange(fromCollar[Role::LeftShoulder], noBone);
        RT_COMPARE_TEXT(formatCheckResults(m_rig, fromCollar), "warning map.ratio, warning map.long-hand");

        HumanoidMap fromTwist = m_correctMap;
        fromTwist[Role::LeftUpperArm] = *m_rig.model.skeleton.find("lShldrTwist");
        QVERIFY(contains(formatCheckResults(m_rig, fromTwist), "warning map.mid-limb"));
    }
};

RT_TEST_CLASS(MapChecksTest);

}  // namespace rigtailor::test

#include "MapChecksTest.moc"
