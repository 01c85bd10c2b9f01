#include "core/source/ModelConversion.h"
#include "core/source/compiler/QcModel.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

Model readJiggleQc(const std::string& commands, Diagnostics& diagnostics) {
    FileSource files;
    files.addOverlay("/tail/a.smd",
                     "version 1\nnodes\n0 \"tail\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\nend\ntriangles\n"
                     "fur\n0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\nend\n");
    files.addOverlay("/tail/a.qc", "$body tail a.smd\n" + commands);
    ReadContext context{files, diagnostics};
    return source::toModel(unwrap(source::readQcModel("/tail/a.qc", context)), FileFormat::Qc);
}

}  // namespace

class QcJiggleBonesTest : public QObject {
    Q_OBJECT
private slots:
    void convertsFlexibleBoneToSpring() {
        Diagnostics diagnostics;
        const Model model = readJiggleQc("$jigglebone Tail\n{\nis_flexible\n{\nlength 20\ntip_mass 60\nyaw_damping 6\n"
                                         "pitch_damping 6\nangle_constraint 90\n}\n}\n$jigglebone absent { }",
                                         diagnostics);
        QCOMPARE(model.springRig.springBones.size(), 1U);
        const SpringJoint& joint = model.springRig.springBones[0].joints.at(0);
        QVERIFY(joint.tipInBone.value_or(Vector3f::Zero()).isApprox(Vector3f(0, 0, 0.508F)));
        RT_COMPARE_NEAR(joint.maxAngle.value_or(0), std::numbers::pi / 2, 1e-6);
        RT_COMPARE_NEAR(joint.gravityPower, 0.0254, 1e-6);
        RT_COMPARE_NEAR(joint.drag, 0.1, 1e-6);
    }

    void countsBaseSpringAsUnread() {
        Diagnostics diagnostics;
        const Model model = readJiggleQc("$jigglebone tail { has_base_spring { stiffness 50 } }", diagnostics);
        QVERIFY(model.springRig.springBones.empty());
        QCOMPARE(model.unreadFeatures.at("jiggle base spring"), 1U);
    }

    void warnsAboutInvalidNumber() {
        Diagnostics diagnostics;
        const Model model = readJiggleQc("$jigglebone tail { is_rigid { length long } }", diagnostics);
        QCOMPARE(model.springRig.springBones.at(0).joints.at(0).stiffness, 0.0F);
        QVERIFY(!hasErrors(diagnostics) && contains(diagnostics.at(0).message, "length"));
    }
};

RT_TEST_CLASS(QcJiggleBonesTest);

}  // namespace rigtailor::test

#include "QcJiggleBonesTest.moc"
