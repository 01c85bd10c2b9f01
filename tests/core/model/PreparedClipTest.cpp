#include "core/animation/PreparedClip.h"

#include "core/animation/Sampling.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <random>

namespace rigtailor::test {
namespace {

/// Returns mostly baked tracks, plus empty, constant, step, cubic and irregular ones, with small and large rotations.
Clip buildMixedClip(int boneCount, std::mt19937& random) {
    const auto drawFraction = [&] { return static_cast<float>(random() % 1000) / 1000; };
    const auto drawVector = [&] { return Vector3f(Vector3f::NullaryExpr([&] { return 0.5F + drawFraction(); })); };
    const auto fillTrack = [&](auto& track, const auto& nextValue) {
        const auto kind = random() % 8;
        const Interpolation smooth = kind == 3 ? Interpolation::CubicSpline : Interpolation::Linear;
        track.interpolation = kind == 2 ? Interpolation::Step : smooth;
        for (unsigned key = 0; key < (kind < 2 ? kind : 5); ++key) {
            track.times.push_back((key + (kind == 4 ? 0.9F * drawFraction() : 0)) / 4);
            std::generate_n(std::back_inserter(track.values), kind == 3 ? 3 : 1, nextValue);
        }
    };
    Clip clip{.duration = 1.25F};
    for (BoneIndex bone = boneCount - 1; bone >= 0; --bone) {
        BoneTracks& tracks = clip.bones.emplace_back(BoneTracks{bone});
        fillTrack(tracks.translation, drawVector);
        fillTrack(tracks.rotation,
                  [&] { return makeRotation({1, 2, 3}, (bone % 2 == 0 ? 20 : 360) * drawFraction()); });
        fillTrack(tracks.scale, drawVector);
    }
    return clip;
}

}  // namespace

class PreparedClipTest : public QObject {
    Q_OBJECT
private slots:
    void matchesSamplePose() {
        std::mt19937 random(1);
        Skeleton skeleton = createBoneChain(6);
        skeleton.nodePose[2] = {makeRotation({1, 0, 0}, 30), {1, 2, 3}, {2, 2, 2}};
        for (int iteration = 0; iteration < 140; ++iteration) {
            const Clip clip = buildMixedClip(iteration % 7, random);
            const animation::PreparedClip prepared(skeleton, clip);
            for (const float seconds : {0.6F, -1.0F, 1.0F, 0.0F, 0.25F, 9.0F, 0.13F, 0.99F}) {
                Pose pose(skeleton.size());
                prepared.sample(seconds, pose);
                const Pose expected = animation::samplePose(skeleton, clip, seconds);
                for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
                    RT_COMPARE_NEAR((pose[bone].matrix().matrix() - expected[bone].matrix().matrix()).norm(), 0, 2e-4);
                }
            }
        }
    }

    void matchesSamplePoseForSparseKeys() {
        std::mt19937 random(2);
        const auto drawFraction = [&] { return static_cast<float>(random() % 1000 + 1) / 1000; };
        const Skeleton skeleton = createBoneChain(12);
        Clip clip;
        std::vector<float> sampleTimes{-1, 1e9F, std::numeric_limits<float>::infinity()};
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            // Key density decreases with the bone index.
            const auto fillTrack = [&](auto& track, const auto& nextValue) {
                for (float seconds = drawFraction(); seconds < 6;
                     seconds += drawFraction() * static_cast<float>(1 + bone * bone) / 20) {
                    track.times.push_back(seconds);
                    track.values.push_back(nextValue());
                    sampleTimes.insert(sampleTimes.end(), {seconds, 6 * drawFraction()});
                }
            };
            BoneTracks& tracks = clip.bones.emplace_back(BoneTracks{bone});
            fillTrack(tracks.translation, [&] { return Vector3f(drawFraction(), 0, 1); });
            fillTrack(tracks.rotation,
                      [&] { return makeRotation({1, 2, 3}, (bone % 2 == 0 ? 20 : 720) * drawFraction()); });
            fillTrack(tracks.scale, [&] { return Vector3f(1, 1 + drawFraction(), 1); });
        }
        const animation::PreparedClip prepared(skeleton, clip);
        Pose pose(skeleton.size());
        for (const float seconds : sampleTimes) {
            prepared.sample(seconds, pose);
            const Pose expected = animation::samplePose(skeleton, clip, seconds);
            for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
                RT_COMPARE_NEAR((pose[bone].matrix().matrix() - expected[bone].matrix().matrix()).norm(), 0, 2e-4);
            }
        }
    }

    void samplesTracksWithDisjointKeyTimes() {
        const Skeleton skeleton = createBoneChain(600);
        Clip clip{.duration = 1600};
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            const auto start = static_cast<float>(bone);
            clip.bones.push_back({bone, {{start, start + 1000}, {Vector3f::Zero(), Vector3f(1000, 0, 0)}}});
        }
        Pose pose(skeleton.size());
        animation::PreparedClip(skeleton, clip).sample(700, pose);
        RT_COMPARE_NEAR(pose[0].translation.x(), 700, 1e-3);
        RT_COMPARE_NEAR(pose[599].translation.x(), 101, 1e-3);
    }
};

RT_TEST_CLASS(PreparedClipTest);

}  // namespace rigtailor::test

#include "PreparedClipTest.moc"
