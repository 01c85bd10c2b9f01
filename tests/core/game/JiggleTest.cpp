#include "core/source/game/JiggleSimulation.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

class JiggleTest : public QObject {
    Q_OBJECT

    /// Returns the transform after `stepCount` steps of a bone whose Z axis is horizontal and whose Y axis is up.
    static Isometry3d simulateBone(mdl::JiggleRule rule, int stepCount = 600) {
        rule.bone = 0;
        const studio::StudioSkeleton bones{{"tail", noBone, Isometry3d(eulerToRotation({std::numbers::pi / 2, 0, 0}))}};
        source::JiggleSimulation simulation({rule});
        studio::StudioPose pose;
        for (int step = 0; step < stepCount; ++step) {
            pose = {bones[0].parentFromBone};
            simulation.advance(bones, pose, source::JiggleSimulation::stepSeconds);
        }
        return pose[0];
    }

    static double measureSag(const mdl::JiggleRule& rule) { return std::asin(-simulateBone(rule).linear()(2, 2)); }

private slots:
    void settlesWhereSpringBalancesGravity() {
        const mdl::JiggleRule rule{{.tipMass = 200, .pitchStiffness = 100, .pitchDamping = 5, .isFlexible = true}};
        RT_COMPARE_NEAR(measureSag(rule), std::asin(200.0 / 100 / 10), 1e-3);
    }

    void stopsAtPitchConstraint() {
        mdl::JiggleRule rule{{.tipMass = 500, .isRigid = true}};
        rule.hasTipRange[1] = true;
        rule.tipRanges[1] = {-0.3, 0.1};
        RT_COMPARE_NEAR(measureSag(rule), 0.3, 1e-3);
    }

    void movesBaseWithinItsRange() {
        mdl::JiggleRule rule{.hasBaseSpring = true, .baseMass = 100, .baseDamping = 5};
        RT_COMPARE_NEAR(simulateBone(rule).translation().z(), -1, 1e-3);
        rule.baseRanges[1] = {-0.25, 1};
        RT_COMPARE_NEAR(simulateBone(rule).translation().z(), -0.25, 1e-6);
    }

    void staysRigidAndWithinAngleConstraint() {
        QVERIFY(rc::check([] {
            const auto generate = [](int min, int max) {
                return static_cast<double>(*rc::gen::resize(100, rc::gen::inRange(min, max)));
            };
            const mdl::JiggleRule rule{{.length = generate(5, 40),
                                        .tipMass = generate(-900, 900),
                                        .pitchStiffness = generate(0, 5000),
                                        .pitchDamping = generate(0, 50),
                                        .maxAngle = generate(10, 80) / 100,
                                        .isFlexible = true}};
            const Isometry3d result = simulateBone(rule, static_cast<int>(generate(1, 60)));
            RC_ASSERT(result.linear().isUnitary(1e-9));
            RC_ASSERT(std::acos(std::min(-result.linear()(1, 2), 1.0)) < *rule.maxAngle + 0.02);
        }));
    }
};

RT_TEST_CLASS(JiggleTest);

}  // namespace rigtailor::test

#include "JiggleTest.moc"
