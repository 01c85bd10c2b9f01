#include "tests/core/retarget/SampleRigs.h"

namespace rigtailor::test {
namespace {

using namespace humanoid;

/// Returns the tall rig's map with `changes` applied to both sides; "{}" in a name expands to the side. A reassigned
/// bone's previous role is cleared, as in the GUI.
HumanoidMap editTallMap(const std::vector<std::pair<Role, std::string>>& changes) {
    HumanoidMap map = getTallRig()->map;
    for (const auto& [role, pattern] : changes) {
        for (const Side side : bothSides) {
            const std::string prefix = side == Side::Left ? "Left" : "Right";
            const BoneIndex bone =
                *getTallRig()->skeleton().find(pattern.starts_with("{}") ? prefix + pattern.substr(2) : pattern);
            if (const auto previousRole = map.findRole(bone)) {
                map[*previousRole] = noBone;
            }
            map[toSide(role, side)] = bone;
        }
    }
    return map;
}

std::string listWarnings(const Model& model, const HumanoidMap& map) {
    std::string codes;
    const SharedRig rig = createRig(model, map);
    for (const Diagnostic& diagnostic : rig->diagnostics) {
        if (diagnostic.code.starts_with("retarget.") && !contains(codes, diagnostic.code)) {
            codes += (codes.empty() ? "" : " ") + diagnostic.code;
        }
    }
    return codes;
}

Model anonymizeModel(Model model) {
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        model.skeleton.bones[bone].name = "n" + std::to_string(bone);
    }
    return model;
}

}  // namespace

/// Tests warnings for incorrect maps that have a limb angle error of 0 degrees.
class MapWarningsTest : public QObject {
    Q_OBJECT

    const Model m_meshless{.skeleton = getTallRig()->skeleton()};
    const Model m_anonymous = anonymizeModel(m_meshless);

private slots:
    void acceptsCorrectMap() {
        for (const Model& model : {*getTallRig()->model, m_meshless, anonymizeModel(*getTallRig()->model)}) {
            RT_COMPARE_TEXT(listWarnings(model, getTallRig()->map), "");
        }
    }

    void warnsOfRootMappedAsHips() {
        RT_COMPARE_TEXT(listWarnings(m_anonymous, editTallMap({{Role::Hips, "Root"}})), "retarget.wrong-bone");
    }

    void warnsOfClavicleMappedAsUpperArm() {
        RT_COMPARE_TEXT(listWarnings(m_anonymous, editTallMap({{Role::LeftUpperArm, "{}Shoulder"}})),
                        "retarget.skipped-joint");
    }

    void warnsOfNeckMappedAsHead() {
        const HumanoidMap map = editTallMap({{Role::Head, "Neck"}});
        RT_COMPARE_TEXT(listWarnings(m_meshless, map), "retarget.wrong-bone");
        RT_COMPARE_TEXT(listWarnings(anonymizeModel(*getTallRig()->model), map), "retarget.wrong-bone");
    }

    void warnsOfChestMappedAsShoulder() {
        HumanoidMap map = getTallRig()->map;
        map[Role::LeftShoulder] = std::exchange(map[Role::UpperChest], noBone);
        RT_COMPARE_TEXT(listWarnings(m_anonymous, map), "retarget.wrong-bone");
    }

    void warnsOfChestMappedAsNeck() {
        HumanoidMap map = getTallRig()->map;
        map[Role::Neck] = std::exchange(map[Role::UpperChest], noBone);
        RT_COMPARE_TEXT(listWarnings(m_anonymous, map), "retarget.wrong-bone");
    }

    void warnsOfOffsetOrWrongFinger() {
        const HumanoidMap offsetMap =
            editTallMap({{Role::LeftIndexProximal, "{}HandIndex2"}, {Role::LeftIndexIntermediate, "{}HandIndex3"}});
        QVERIFY(contains(listWarnings(m_anonymous, offsetMap), "retarget.skipped-joint"));
        const HumanoidMap thumb = editTallMap({{Role::LeftIndexProximal, "{}HandThumb1"},
                                               {Role::LeftIndexIntermediate, "{}HandThumb2"},
                                               {Role::LeftIndexDistal, "{}HandThumb3"}});
        QVERIFY(contains(listWarnings(m_meshless, thumb), "retarget.wrong-bone"));
    }

    void detectsSwappedFingersByName() {
        Model model = m_meshless;
        HumanoidMap map = getTallRig()->map;
        auto& bones = model.skeleton.bones;
        QVERIFY(listWarnings(model, map).empty());
        // The finger positions are in order; only the bone names indicate the swap.
        std::swap(bones[map[Role::LeftMiddleProximal]].name, bones[map[Role::LeftRingProximal]].name);
        QVERIFY(contains(listWarnings(model, map), "retarget.finger-order"));
    }

    void comparesReferencePoseWithBindPose() {
        const retarget::RetargetRig& tall = *getTallRig();
        for (const auto& [degrees, severity] : {std::pair(25.0F, Severity::Warning), {60.0F, Severity::Error}}) {
            Pose pose = tall.skeleton().bindPose;
            pose[tall.map[Role::Head]].rotation = makeRotation(Vector3f::UnitX(), degrees);
            const SharedRig rig = unwrap(retarget::prepareRig(tall.model, tall.map, pose));
            QVERIFY(findByCode(rig->diagnostics, "retarget.reference-pose"));
            QCOMPARE(findByCode(rig->diagnostics, "retarget.reference-pose")->severity, severity);
        }
    }

    void keepsHipHeightWithBentKnees() {
        const retarget::RetargetRig& tall = *getTallRig();
        const Pose pose = animation::samplePose(tall.skeleton(), getSampleClip("crouch"), 0.5F);
        RT_COMPARE_NEAR(unwrap(retarget::prepareRig(tall.model, tall.map, pose))->hipHeight, tall.hipHeight, 0.01);
    }

    void warnsOfAsymmetricShinLengths() {
        HumanoidMap map = getTallRig()->map;
        map[Role::LeftFoot] = std::exchange(map[Role::LeftToes], noBone);
        QVERIFY(contains(listWarnings(m_anonymous, map), "retarget.uneven-sides"));
    }

    void warnsOfReversedFingerOrder() {
        HumanoidMap map = getTallRig()->map;
        for (int joint = 0; joint < jointsPerFinger; ++joint) {
            for (const auto& [a, b] : {std::pair(Finger::Thumb, Finger::Little), {Finger::Index, Finger::Ring}}) {
                std::swap(map[getFingerRole(Side::Left, a, joint)], map[getFingerRole(Side::Left, b, joint)]);
            }
        }
        RT_COMPARE_TEXT(listWarnings(m_meshless, map), "retarget.finger-order");
    }

    void infersFacingFromFeetWithHeelBones() {
        Model model = m_meshless;
        HumanoidMap map = getTallRig()->map;
        for (const Side side : bothSides) {
            const BoneIndex toes = std::exchange(map[toSide(Role::LeftToes, side)], noBone);
            const BoneIndex foot = model.skeleton.bones[toes].parent;
            model.skeleton.bones[toes].name = "n" + std::to_string(toes);
            model.skeleton.add({"m" + std::to_string(toes), foot}, {Quaternionf::Identity(), {0, -0.09F, -0.05F}});
        }
        RT_COMPARE_TEXT(listWarnings(model, map), "");
        RT_COMPARE_TEXT(listWarnings(model, map.swapSides()), "retarget.facing");
    }
};

RT_TEST_CLASS(MapWarningsTest);

}  // namespace rigtailor::test

#include "MapWarningsTest.moc"
