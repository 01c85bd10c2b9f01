#include "core/animation/Sampling.h"

#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

using namespace animation;

class SamplingTest : public QObject {
    Q_OBJECT
private slots:
    void keepsNodePoseForUnanimatedValues() {
        Model model = createChainModel();
        model.skeleton.nodePose[1].translation = {0, 2, 0};
        model.skeleton.nodePose[2].scale = {3, 3, 3};
        Pose pose(3);
        samplePose(model.skeleton, model.clips[0], 0.5F, pose);
        RT_COMPARE_NEAR(measureAngle(pose[1].rotation, makeRotation(Vector3f::UnitZ(), 45)), 0, 1e-3);
        QCOMPARE(pose[1].translation.y(), 2.0F);
        QCOMPARE(pose[2].scale.x(), 3.0F);
    }

    void interpolatesShortestArcAtConstantSpeed() {
        const Vector3f axis(1, 2, 3);
        const Quaternionf start = makeRotation({3, -1, 0}, 70);
        for (int degrees = 0; degrees < 180; ++degrees) {
            for (const float sign : {1.0F, -1.0F}) {
                const Quaternionf end(Vector4f(sign * (start * makeRotation(axis, degrees)).coeffs()));
                const Track<Quaternionf> track{{0, 1}, {start, end}};
                for (const float time : {0.1F, 0.21F, 0.5F, 0.8F}) {
                    const Quaternionf rotation = sampleTrack(track, time);
                    RT_COMPARE_NEAR(measureAngle(rotation, start * makeRotation(axis, degrees * time)), 0, 0.002);
                    RT_COMPARE_NEAR(rotation.norm(), 1, 1e-6);
                }
            }
        }
    }

    void findsIrregularKeysAndClampsTime() {
        for (int count = 1; count < 20; ++count) {
            Track<float> track;
            for (int key = 0; key < count; ++key) {
                track.times.push_back(1 + key * key);
                track.values.push_back(key);
            }
            for (int key = 0; key + 1 < count; ++key) {
                track.interpolation = Interpolation::Linear;
                RT_COMPARE_NEAR(sampleTrack(track, std::lerp(track.times[key], track.times[key + 1], 0.25F)),
                                key + 0.25, 1e-5);
                track.interpolation = Interpolation::Step;
                QCOMPARE(sampleTrack(track, track.times[key]), key);
                QCOMPARE(sampleTrack(track, track.times[key + 1] - 0.01F), key);
            }
            QCOMPARE(sampleTrack(track, -5), 0);
            QCOMPARE(sampleTrack(track, 1e6F), count - 1);
        }
    }

    void samplesTracksWithDifferentKeyTimes() {
        Clip clip{.duration = 4};
        for (const std::vector<float>& times :
             {std::vector<float>{0, 1, 2}, {0, 1, 4}, {0.5F, 1, 2}, {1, 2}, {3}, {0, 1, 2}}) {
            auto& tracks = clip.bones.emplace_back(BoneTracks{static_cast<BoneIndex>(clip.bones.size()), {times}});
            for (const float time : times) {
                tracks.translation.values.emplace_back(time * time, 1, 0);
            }
        }
        for (int quarter = -4; quarter < 20; ++quarter) {
            const float time = quarter / 4.0F;
            const Pose pose = samplePose(createBoneChain(6), clip, time);
            for (const BoneTracks& tracks : clip.bones) {
                QVERIFY(pose[tracks.bone].translation.isApprox(sampleTrack(tracks.translation, time)));
            }
        }
    }

    void composesParentTransforms() {
        const Pose pose{{makeRotation({1, 2, 3}, 50), {1, 2, 3}, {1, 2, -3}},
                        {makeRotation({3, 0, 1}, 100), {4, 5, 6}, {2, 1, 0.5F}}};
        QVERIFY(toModelSpace(createBoneChain(2), pose)[1].isApprox(pose[0].matrix() * pose[1].matrix()));
    }

    void evaluatesCubicSplineTangents() {
        const Track<float> cubed{{1, 3}, {99, 1, 3, 27, 27, 99}, Interpolation::CubicSpline};
        RT_COMPARE_NEAR(sampleTrack(cubed, 1.5F), 3.375, 1e-5);
        QCOMPARE(sampleTrack(cubed, 0), 1.0F);
        QCOMPARE(sampleTrack(cubed, 4), 27.0F);

        const Quaternionf zero(0, 0, 0, 0);
        const std::vector values{zero, Quaternionf::Identity(), zero, zero, makeRotation({0, 1, 0}, 90), zero};
        const Track<Quaternionf> rotation{{0, 1}, values, Interpolation::CubicSpline};
        QVERIFY(sampleTrack(rotation, 0.5F).isApprox(makeRotation({0, 1, 0}, 45)));
    }

    void samplesOnlyMorphsOfRequestedMesh() {
        const Mesh mesh{.morphs = {{.defaultWeight = 0.3F}, {}}};
        const Clip clip{.duration = 1, .morphs = {{0, 0, {{0}, {1}}}, {1, 1, {{0, 1}, {0, 1}}}}};
        std::array<float, 2> weights{};
        sampleMorphWeights(mesh, 1, clip, 0.5F, weights);
        QCOMPARE(weights[0], 0.3F);
        QCOMPARE(weights[1], 0.5F);
    }

    void countsFramesWithBothEnds() {
        QCOMPARE(countFrames(0, 30), 1);
        QCOMPARE(countFrames(0.666667F, 30), 21);
        const Clip clip{.duration = 1.01F};
        QCOMPARE(countFrames(clip), 32);
        QCOMPARE(getFrameTime(clip, 15), 0.5F);
        QCOMPARE(getFrameTime(clip, 31), 1.01F);
        for (int frame = 0; frame < 32; ++frame) {
            QCOMPARE(findNearestFrame(clip, getFrameTime(clip, frame)), frame);
        }
    }
};

RT_TEST_CLASS(SamplingTest);

}  // namespace rigtailor::test

#include "SamplingTest.moc"
