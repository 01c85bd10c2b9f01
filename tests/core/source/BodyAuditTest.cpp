#include "core/base/Numbers.h"
#include "core/source/audit/SourceAudit.h"
#include "tests/support/Test.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

#include <format>

namespace rigtailor::test {
namespace {

Diagnostics auditQcFile(const fs::path& qc) {
    FileSource files;
    return unwrap(source::auditQc(qc, std::nullopt, files, {})).diagnostics;
}

/// Returns the message of "bones.axes", or an empty string.
std::string getAxesMessage(const QcProject& project) {
    const TemporaryDirectory directory;
    const Diagnostics diagnostics = auditQcFile(project.writeTo(directory));
    const Diagnostic* axes = findByCode(diagnostics, "bones.axes");
    return axes == nullptr ? "" : axes->message;
}

}  // namespace

class BodyAuditTest : public QObject {
    Q_OBJECT
private slots:
    void reportsTorsoHandAndFootAxesFrom60Degrees() {
        for (const std::string name : {"Pelvis", "Spine2", "Head1", "L_Hand", "R_Foot"}) {
            const auto getMessageAt = [&](double degrees) {
                return getAxesMessage(
                    {.bones = rotateBoneAxes(createBiped(), getCoreBone(createBiped(), name), {degrees, 0, 0})});
            };
            RT_COMPARE_TEXT(getMessageAt(55), "");
            const std::string message = getMessageAt(90);
            QVERIFY2(contains(message, std::format(": {} is rotated by 90 degrees.", name)),
                     std::format("{}: {}", name, message).c_str());
        }
    }

    void acceptsABentWristAndARotatedCharacter() {
        studio::StudioSkeleton bones = createBiped();
        const Eigen::AngleAxisd wristRotation(toRadians(80.0), Vector3d::UnitZ());
        bones[getCoreBone(bones, "L_Hand")].parentFromBone.rotate(wristRotation);
        bones.front().parentFromBone.prerotate(Eigen::AngleAxisd(toRadians(120.0), Vector3d::UnitZ()));
        RT_COMPARE_TEXT(getAxesMessage({.bones = bones}), "");
    }

    void checksAxesAfterRealignment() {
        studio::StudioSkeleton bones = createBiped();
        bones[getCoreBone(bones, "L_Calf")].parentFromBone.translation() += Vector3d(0, -1.2, 0.3);
        const std::string message = getAxesMessage({.bones = bones, .skeleton = ""});
        QVERIFY2(contains(message, "L_Thigh is rolled by 90") && contains(message, "realigned"), message.c_str());
        RT_COMPARE_TEXT(getAxesMessage({.bones = bones}), "");
        RT_COMPARE_TEXT(getAxesMessage({.bones = bones, .skeleton = "", .chains = ""}), "");
    }

    void skipsBodyAuditForArmsAndLibraries() {
        const TemporaryDirectory directory;
        const QcProject project{.bones = removeCoreBone(createBiped(), "Spine4"), .includedModel = "other.mdl"};
        QVERIFY(hasErrors(auditQcFile(project.writeTo(directory))));
        for (const auto& [from, to, expectedCode] :
             {std::array<std::string, 3>{"test/figure.mdl", "weapons\\arms\\v_arms_zoey.mdl", "anims.first-person"},
              {"test/figure.mdl", "weapons/c_arms_hero.mdl", "anims.first-person"},
              {"$body body \"body.smd\"", "", "anims.library"}}) {
            std::string text = project.toQcText();
            const Diagnostics diagnostics =
                auditQcFile(directory.writeFile("model.qc", text.replace(text.find(from), from.size(), to)));
            QCOMPARE(diagnostics.size(), 1U);
            RT_COMPARE_TEXT(diagnostics[0].code, expectedCode);
            QCOMPARE(diagnostics[0].severity, Severity::Info);
            QVERIFY(!hasErrors(unwrap(generateTrick(directory.getPath("model.qc"))).diagnostics));
        }
    }
};

RT_TEST_CLASS(BodyAuditTest);

}  // namespace rigtailor::test

#include "BodyAuditTest.moc"
