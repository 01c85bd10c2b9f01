#include "core/spline/ChainDrive.h"
#include "tests/core/spline/SplineHelpers.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace spline;

int generateInt(int min, int max) {
    return *rc::gen::resize(100, rc::gen::inRange(min, max + 1));
}

Vector3d generateGridStep(double size) {
    return Vector3d(generateInt(-1, 1), generateInt(-1, 1), generateInt(-1, 1)) * size;
}

/// Generates a chain on a coarse grid, so that straight, folded and closed chains are frequent.
Skeleton generateChain() {
    std::vector<Vector3d> points{generateGridStep(3)};
    const bool isCollinear = generateInt(0, 2) == 0;
    for (int count = generateInt(2, 8); std::ssize(points) < count;) {
        const Vector3d step = isCollinear ? Vector3d(0, generateInt(-1, 2), 0) : generateGridStep(1);
        points.emplace_back(points.back() + (step.isZero() ? Vector3d(0, 0.1, 0) : step) * 0.25);
    }
    return createPointChain(points);
}

SplineOptions generateOptions(const Skeleton& chain) {
    return {.ikCount = generateInt(2, 6),
            .jointCount = generateInt(0, 1) * generateInt(2, 24),
            .spacing = static_cast<JointSpacing>(generateInt(0, 2)),
            .ikKeepsParameter = generateInt(0, 1) == 0,
            .easing = static_cast<FkEasing>(chain.size() >= 4 ? generateInt(0, 3) : 0),
            .tweakers = static_cast<Tweakers>(generateInt(0, 2)),
            .bendNormal = static_cast<BendNormal>(generateInt(0, 3)),
            .inheritsScale = generateInt(0, 1) == 0,
            .flipsControls = generateInt(0, 1) == 0};
}

SplinePose generatePose(const SplineRig& rig) {
    SplinePose pose{generateInt(0, 2) / 2.0, generateInt(0, 2) / 2.0, generateInt(-2, 2) / 2.0};
    for (const ControlKind kind : {ControlKind::Fk, ControlKind::Ik}) {
        for (size_t index = 0; index < rig.getControlCount(kind); ++index) {
            if (generateInt(0, 2) == 0) {
                pose.editControl(kind, index) = {generateGridStep(0.25), generateGridStep(90.0 * generateInt(0, 2))};
            }
        }
    }
    return pose;
}

/// Returns a pose with every IK control moved by `fraction` of its distance toward the first control.
SplinePose compressPose(const SplineRig& rig, double fraction, double stretch) {
    SplinePose pose{stretch, 1};
    for (const RestIkControl& control : rig.ik) {
        pose.controls.ik.push_back({(rig.ik[0].frame.position - control.frame.position) * fraction});
    }
    return pose;
}

bool hasValidFrames(const std::vector<SplineFrame>& frames) {
    return std::ranges::all_of(frames, [](const SplineFrame& frame) {
        return frame.toMatrix().matrix().allFinite() && std::abs(frame.rotation.norm() - 1) < 1e-6 &&
               frame.scale.minCoeff() > 0;
    });
}

double measureMaxRotation(const SplineSolution& before, const SplineSolution& after) {
    double maxAngle = 0;
    for (size_t index = 0; index < before.joints.size(); ++index) {
        maxAngle = std::max(maxAngle, before.joints[index].rotation.angularDistance(after.joints[index].rotation));
    }
    return toDegrees(maxAngle);
}

}  // namespace

class SplinePropertiesTest : public QObject {
    Q_OBJECT
private slots:
    void reproducesTheRestPose() {
        QVERIFY(rc::check([] {
            const Skeleton chain = generateChain();
            const SplineRig rig = createTestRig(generateOptions(chain), &chain);
            const SplineSolution solution = solveSpline(rig, {generateInt(0, 2) / 2.0, 1});
            for (size_t index = 0; index < rig.joints.size(); ++index) {
                const Affine3f rest = rig.joints[index].frame.toMatrix();
                RC_ASSERT((solution.joints[index].toMatrix().matrix() - rest.matrix()).norm() < 1e-4F);
            }
            const std::vector<Affine3f> bind = toModelSpace(chain, chain.bindPose);
            const std::vector<Affine3f> driven = computeSkinTransforms(rig, chain, solution);
            for (size_t bone = 0; bone < bind.size(); ++bone) {
                RC_ASSERT((driven[bone].matrix() - bind[bone].matrix()).norm() < 1e-4F);
            }
        }));
    }

    void producesFiniteFramesInAnyPose() {
        QVERIFY(rc::check([] {
            const Skeleton chain = generateChain();
            const SplineRig rig = createTestRig(generateOptions(chain), &chain);
            for (const SplinePose& pose : {generatePose(rig), compressPose(rig, 1, 1), compressPose(rig, 1, 0)}) {
                const SplineSolution solution = solveSpline(rig, pose);
                RC_ASSERT(hasValidFrames(solution.joints));
                RC_ASSERT(hasValidFrames(computeDrivenBoneFrames(rig, solution)));
            }
        }));
    }

    void preservesLengthOrVolumeByStretch() {
        QVERIFY(rc::check([] {
            const Skeleton chain = generateChain();
            const SplineRig rig = createTestRig(generateOptions(chain), &chain);
            SplinePose pose = generatePose(rig);
            pose.squash = 1;
            pose.stretch = 0;
            const std::vector<SplineFrame> unstretched = solveSpline(rig, pose).joints;
            pose.stretch = 1;
            const std::vector<SplineFrame> stretched = solveSpline(rig, pose).joints;
            for (size_t index = 0; index + 1 < unstretched.size(); ++index) {
                const double length = (unstretched[index + 1].position - unstretched[index].position).norm();
                RC_ASSERT(std::abs(length - rig.joints[index].length) < 1e-6);
                RC_ASSERT(std::abs(stretched[index].scale.prod() - 1) < 1e-6);
            }
            for (const SplineFrame& bone : computeDrivenBoneFrames(rig, solveSpline(rig, pose))) {
                RC_ASSERT(std::abs(bone.scale.prod() - 1) < 1e-6);
            }
        }));
    }

    /// The roll between two unrotated IK controls is at most 180 degrees and is distributed over the joints.
    void limitsRollBetweenJoints() {
        QVERIFY(rc::check([] {
            const SplineRig rig =
                createTestRig({.ikCount = generateInt(2, 4), .jointCount = 41, .spacing = JointSpacing::Equal});
            SplinePose pose{generateInt(0, 2) / 2.0};
            for (size_t index = 0; index < rig.ik.size(); ++index) {
                pose.controls.ik.push_back({generateGridStep(0.25 * generateInt(0, 4))});
            }
            const std::vector<SplineFrame> joints = solveSpline(rig, pose).joints;
            for (size_t index = 1; index < joints.size(); ++index) {
                const Quaterniond& before = joints[index - 1].rotation;
                // At an exact fold the shortest arc is not unique, so the roll is undefined.
                const bool isFold = (before.conjugate() * joints[index].rotation * Vector3d::UnitY()).y() < -0.9999;
                RC_ASSERT(isFold || std::abs(measureRoll(before, joints[index].rotation)) < 20);
            }
        }));
    }

    void compressesToPointWithoutRotation() {
        QVERIFY(rc::check([] {
            const Vector3d step = generateGridStep(0.2) + Vector3d(0.01, 0, 0);
            const SplineRig rig =
                createTestRig({.templateCount = generateInt(2, 9), .templateStep = step, .ikCount = generateInt(2, 6)});
            const SplineSolution rest = solveSpline(rig, {});
            const double stretch = generateInt(0, 2) / 2.0;
            for (int frame = 0; frame <= 20; ++frame) {
                RC_ASSERT(measureMaxRotation(rest, solveSpline(rig, compressPose(rig, frame / 20.0, stretch))) < 0.1);
            }
        }));
    }

    void foldsCollinearChainAboutUpAxis() {
        const SplineRig rig = createTestRig({});
        for (int frame = 0; frame <= 80; ++frame) {
            SplinePose pose{frame % 2 * 1.0};
            pose.editControl(ControlKind::Ik, 2).offsetInModel.y() = -frame / 40.0;
            for (const SplineFrame& joint : solveSpline(rig, pose).joints) {
                QCOMPARE_GT((joint.rotation * Vector3d::UnitZ()).z(), 0.999);
            }
        }
    }

    /// Curls the chain about a random axis, with or without twist, until it forms a closed loop.
    void limitsRotationBetweenFrames() {
        QVERIFY(rc::check([] {
            const SplineRig rig = createTestRig({.templateCount = 7, .ikCount = generateInt(3, 5)});
            const double angle = generateInt(0, 11) * 0.5;
            const Vector3d degrees(std::cos(angle), generateInt(-1, 1) * 0.8, std::sin(angle));
            const double stretch = generateInt(0, 1);
            SplineSolution before = solveSpline(rig, {});
            for (int frame = 1; frame <= 60; ++frame) {
                SplinePose pose{stretch};
                pose.controls.fk.assign(7, {.degrees = degrees * frame});
                SplineSolution after = solveSpline(rig, pose);
                RC_ASSERT(measureMaxRotation(before, after) < 20);
                before = std::move(after);
            }
        }));
    }

    /// The targets are off-axis to avoid an exact fold. The last joint rotates quickly at the bend.
    void keepsContinuityInUShapedBend() {
        const SplineRig rig = createTestRig({});
        for (const Vector3d& end : {Vector3d(0.2, -0.8, 0), Vector3d(0.3, -1, 0), Vector3d(0.3, -0.9, -0.15)}) {
            for (const double stretch : {0.0, 0.5, 1.0}) {
                SplineSolution before = solveSpline(rig, {stretch});
                for (int frame = 1; frame <= 2000; ++frame) {
                    SplinePose pose{stretch};
                    pose.editControl(ControlKind::Ik, 2).offsetInModel = end * (frame / 2000.0);
                    SplineSolution after = solveSpline(rig, pose);
                    RT_COMPARE_NEAR(measureMaxRotation(before, after), 0, 12);
                    before = std::move(after);
                }
            }
        }
    }

    void roundTripsEulerAngles() {
        QVERIFY(rc::check([] {
            AxisOrder order{0, 1, 2};
            for (int step = generateInt(0, 5); step > 0; --step) {
                std::ranges::next_permutation(order);
            }
            const Vector3d degrees = Vector3d(generateInt(-12, 12), generateInt(-12, 12), generateInt(-12, 12)) * 30;
            const Quaterniond rotation = eulerToQuaternion(degrees, order);
            RC_ASSERT((quaternionToEuler(rotation, order, degrees + Vector3d(4, -3, 2)) - degrees).norm() < 6);
            const Vector3d nearestToZero = quaternionToEuler(rotation, order, {0, 0, 0});
            RC_ASSERT(eulerToQuaternion(nearestToZero, order).angularDistance(rotation) < 1e-6);
        }));
    }
};

RT_TEST_CLASS(SplinePropertiesTest);

}  // namespace rigtailor::test

#include "SplinePropertiesTest.moc"
