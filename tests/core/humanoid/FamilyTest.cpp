#include "core/humanoid/MapChecks.h"
#include "tests/core/humanoid/Expectations.h"

namespace rigtailor::test {

class FamilyTest : public QObject {
    Q_OBJECT
private slots:
    void findsEveryRole_data() { addFamilyRows(); }
    void findsEveryRole() {
        const LabeledRig rig = fetchFamilyRig();
        RT_VERIFY_MATCH(rig);
        const humanoid::HumanoidMatch match = humanoid::matchHumanoid(rig.model);
        QVERIFY(match.diagnostics.empty());
        QVERIFY(!hasErrors(humanoid::checkMap(rig.model, match.map)));
        QVERIFY(match.frame->forward.isApprox(Vector3f::UnitZ()) && match.frame->up == Vector3f::UnitY());
    }

    void ignoresPoseTransformOrderAndAxes_data() { addFamilyRows(); }
    void ignoresPoseTransformOrderAndAxes() {
        const Quaternionf rotation = makeRotation(Vector3f::UnitX(), -90) * makeRotation(Vector3f::UnitY(), 130);
        const Transform supine{rotation, {30, 5, -70}, Vector3f::Constant(100)};
        const LabeledRig rig = transformRig(randomizeBoneAxes(applyAPose(fetchFamilyRig()), 1), supine);
        RT_VERIFY_MATCH(shuffleBones(rig, 2));
    }

    void findsRequiredRolesWithoutNames_data() { addFamilyRows(); }
    void findsRequiredRolesWithoutNames() {
        LabeledRig rig = fetchFamilyRig();
        if (contains(QTest::currentDataTag(), "rigify")) {
            // Controls coincide with the deform bones; without names, only skin weights distinguish them.
            Mesh mesh = createBoneTriangles(rig.model.skeleton);
            for (std::uint16_t& joint : mesh.skin.jointIndices) {
                joint = rig.model.skeleton.bones[joint].name.starts_with("DEF") ? joint : rig.roles.at("hips");
            }
            rig.model.meshes.push_back(mesh);
        }
        if (contains(QTest::currentDataTag(), "mmd")) {
            // The pelvis is a sibling of the spine, and their common parent is far below. Either is acceptable.
            rig.roles["hips"] = *rig.model.skeleton.find("センター");
        }
        RT_VERIFY_MATCH(anonymizeBones(rig), RoleSet::Required);
        RT_VERIFY_MATCH(anonymizeBones(applyAPose(rig)), RoleSet::Required);
    }

    void findsFingersAndToesWithoutNames() {
        for (const char* family : {"mixamo", "unreal", "valve"}) {
            const Transform reversed{makeRotation(Vector3f::UnitY(), 180), Vector3f::Zero(), Vector3f::Constant(0.01F)};
            RT_VERIFY_MATCH(anonymizeBones(shuffleBones(transformRig(buildFamilyRig(family), reversed), 3)));
        }
    }

    void ignoresHairAndSkirtBones() {
        const LabeledRig rig = addHairAndSkirt(buildFamilyRig("vroid"), 64, 10);
        RT_VERIFY_MATCH(rig);
        RT_VERIFY_MATCH(anonymizeBones(rig), RoleSet::Required);
    }
};

RT_TEST_CLASS(FamilyTest);

}  // namespace rigtailor::test

#include "FamilyTest.moc"
