#include "core/builtin/RangeOfMotion.h"

#include "core/animation/Sampling.h"
#include "core/builtin/SampleModel.h"
#include "core/humanoid/Matcher.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class RangeOfMotionTest : public QObject {
    Q_OBJECT

private slots:
    void bendsEveryLimbAndLoops() {
        using humanoid::Role;
        const Model model = builtin::buildSampleModel();
        const Skeleton& skeleton = model.skeleton;
        const humanoid::HumanoidMap map = humanoid::matchHumanoid(model).map;
        const Clip clip = builtin::buildRangeOfMotionClip(model, map);
        const auto measureBend = [&](Role role, float seconds) {
            const Pose pose = animation::samplePose(skeleton, clip, seconds);
            return pose[map[role]].rotation.angularDistance(skeleton.bindPose[map[role]].rotation);
        };
        for (const Role role : {Role::Spine, Role::Head, Role::LeftUpperArm, Role::RightLowerArm, Role::LeftHand,
                                Role::RightUpperLeg, Role::LeftLowerLeg, Role::RightFoot}) {
            float maxRadians = 0;
            for (int frame = 0; frame < animation::countFrames(clip); ++frame) {
                maxRadians = std::max(maxRadians, measureBend(role, animation::getFrameTime(clip, frame)));
            }
            QCOMPARE_GT(maxRadians, 0.4F);
            QCOMPARE_LT(measureBend(role, 0), 2e-3F);
            QCOMPARE_LT(measureBend(role, clip.duration), 2e-3F);
        }
    }
};

RT_TEST_CLASS(RangeOfMotionTest);

}  // namespace rigtailor::test

#include "RangeOfMotionTest.moc"
