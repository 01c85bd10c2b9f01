#include "core/animation/PreparedClip.h"
#include "core/animation/Sampling.h"
#include "core/model/Skinning.h"
#include "tests/bench/animation/AllocationCount.h"
#include "tests/bench/animation/ScalarBaseline.h"
#include "tests/bench/harness/Timing.h"

#include <format>
#include <print>
#include <random>
#include <ranges>

namespace rigtailor::bench {
namespace {

float generateFraction() {
    static std::mt19937 generator(1);
    return std::uniform_real_distribution<float>()(generator);
}

Vector3f generateVector() {
    return Vector3f::NullaryExpr([] { return 2 * generateFraction() - 1; });
}

/// Creates six-bone chains under a common root.
Skeleton createSkeleton(int boneCount) {
    Skeleton skeleton;
    for (BoneIndex bone = 0; bone < boneCount; ++bone) {
        skeleton.add({"Bone", bone % 6 == 1 ? 0 : bone - 1}, {.translation = 0.1F * generateVector()});
    }
    return skeleton;
}

/// Keys on every frame; on a random half of the frames, as after key reduction; or at different times per track.
enum class KeySpacing { Baked, Reduced, Irregular };

/// Creates the worst-case clip: every bone translates, rotates and scales at every key.
Clip createDenseClip(const Skeleton& skeleton, int keyCount, KeySpacing spacing) {
    Clip clip{.duration = (keyCount - 1) / 30.0F};
    const auto fillTrack = [&](auto& track, const auto& nextValue) {
        for (int key = 0; key < keyCount; ++key) {
            if (spacing == KeySpacing::Reduced && key > 0 && key + 1 < keyCount && generateFraction() < 0.5F) {
                continue;
            }
            track.times.push_back((key + (spacing == KeySpacing::Irregular ? 0.9F * generateFraction() : 0)) / 30);
            track.values.push_back(nextValue());
        }
    };
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        BoneTracks& tracks = clip.bones.emplace_back(BoneTracks{bone});
        Quaternionf rotation = Quaternionf::Identity();
        fillTrack(tracks.translation, [&]() -> Vector3f { return 0.1F * generateVector(); });
        fillTrack(tracks.rotation, [&] {
            return rotation = (rotation * Eigen::AngleAxisf(0.1F, generateVector().normalized())).normalized();
        });
        fillTrack(tracks.scale, [&]() -> Vector3f { return Vector3f::Ones() + 0.05F * generateVector(); });
    }
    return clip;
}

/// Creates a mesh whose vertices use all `influences`, on random joints.
Mesh createRandomMesh(int vertexCount, int boneCount, int influences) {
    Mesh mesh{.skin = {.influencesPerVertex = influences}};
    for (BoneIndex bone = 0; bone < boneCount; ++bone) {
        mesh.skin.joints.push_back({bone});
    }
    for (int vertex = 0; vertex < vertexCount; ++vertex) {
        mesh.positions.push_back(generateVector());
        mesh.normals.push_back(generateVector().normalized());
        for (int influence = 0; influence < influences; ++influence) {
            mesh.skin.jointIndices.push_back(static_cast<std::uint16_t>(generateFraction() * (boneCount - 1)));
            mesh.skin.weights.push_back(2.0F * (influences - influence) / (influences * (influences + 1)));
        }
    }
    return mesh;
}

void compareTimings(std::string_view label, std::string_view unit, double itemCount,
                    const std::function<void()>& optimized, const std::function<void()>& baseline,
                    const std::function<float()>& difference) {
    const double nanoseconds = measureSeconds(optimized, 0.2) * 1e9 / itemCount;
    const double scalarNanoseconds = measureSeconds(baseline, 0.2) * 1e9 / itemCount;
    printRow(label, nanoseconds, unit,
             std::format("scalar baseline {:.1f}; results differ by {:.0e} m", scalarNanoseconds, difference()));
}

void timeSampling(int boneCount, int keyCount, bool isSeeking, KeySpacing spacing = KeySpacing::Baked) {
    const Skeleton skeleton = createSkeleton(boneCount);
    const Clip clip = createDenseClip(skeleton, keyCount, spacing);
    std::vector<float> times(2000);
    for (size_t frame = 0; frame < times.size(); ++frame) {
        times[frame] = isSeeking ? generateFraction() * clip.duration : std::fmod(frame / 61.0F, clip.duration);
    }
    Pose pose(boneCount);
    std::vector<Affine3f> modelFromBone(boneCount);
    std::vector<scalar::Matrix> expected(boneCount);
    const animation::PreparedClip prepared(skeleton, clip);
    const auto runOptimized = [&] {
        for (const float seconds : times) {
            prepared.sample(seconds, pose);
            toModelSpace(skeleton, pose, modelFromBone);
        }
    };
    const auto runBaseline = [&] {
        for (const float seconds : times) {
            scalar::sampleModelSpacePose(skeleton, clip, seconds, expected);
        }
    };
    const auto computeError = [&] {
        const scalar::Matrix& last = expected.back();
        return (modelFromBone.back().translation() - Vector3f(last[0][3], last[1][3], last[2][3])).norm();
    };
    compareTimings(std::format("{} {} bones, {} {}keys", isSeeking ? "Seek" : "Play", boneCount, keyCount,
                               std::array{"", "reduced ", "irregular "}[static_cast<int>(spacing)]),
                   "ns/joint", 1.0 * boneCount * times.size(), runOptimized, runBaseline, computeError);
}

void timeSkinning(int vertexCount, int influences) {
    const Skeleton skeleton = createSkeleton(67);
    const Mesh mesh = createRandomMesh(vertexCount, skeleton.size(), influences);
    const Pose pose = animation::samplePose(skeleton, createDenseClip(skeleton, 30, KeySpacing::Baked), 1);
    const auto matrices = computeJointMatrices(mesh.skin, toModelSpace(skeleton, pose));
    const auto scalarMatrices = matrices | std::views::transform(scalar::toMatrix) | std::ranges::to<std::vector>();
    std::vector<Vector3f> positions(vertexCount);
    std::vector<Vector3f> expected(vertexCount);
    std::vector<Vector3f> normals(vertexCount);
    compareTimings(
        std::format("Skin {} vertices, {} weights", vertexCount, influences), "ns/vertex", vertexCount,
        [&] { skinMesh(mesh, matrices, {}, positions, normals); },
        [&] { scalar::skinVertices(mesh, scalarMatrices, expected, normals); },
        [&] { return (positions.back() - expected.back()).norm(); });
}

void countAllocations(KeySpacing spacing) {
    constexpr int frames = 100;
    const size_t initialCount = getAllocationCount();
    const Skeleton skeleton = createSkeleton(67);
    Clip clip = createDenseClip(skeleton, 60, spacing);
    clip.morphs.push_back({0, 0, {{0, 1}, {0, 1}}});
    Mesh mesh = createRandomMesh(1000, skeleton.size(), 4);
    mesh.morphs.push_back({"Grow", mesh.normals, mesh.normals});
    Pose pose(skeleton.size());
    std::vector<Affine3f> modelFromBone(pose.size());
    std::vector<Affine3f> modelFromMesh(pose.size());
    std::vector<Vector3f> positions(mesh.positions.size());
    std::vector<Vector3f> normals(positions.size());
    std::array<float, 1> weights{};
    const animation::PreparedClip prepared(skeleton, clip);
    const size_t countAfterSetup = getAllocationCount();
    for (int frame = 0; frame < frames; ++frame) {
        prepared.sample(animation::getFrameTime(clip, frame), pose);
        animation::sampleMorphWeights(mesh, 0, clip, animation::getFrameTime(clip, frame), weights);
        toModelSpace(skeleton, pose, modelFromBone);
        computeJointMatrices(mesh.skin, modelFromBone, modelFromMesh);
        skinMesh(mesh, modelFromMesh, weights, positions, normals);
    }
    const double perFrame = 1.0 * (getAllocationCount() - countAfterSetup) / frames;
    printRow(spacing == KeySpacing::Baked ? "Sample, morph and skin" : "The same with irregular keys", perFrame,
             "allocations", std::format("per frame; {} to set up", countAfterSetup - initialCount));
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    using namespace rigtailor::bench;
    std::print("Sampling with model-space transforms (target: 30 ns/joint)\n");
    for (const bool isSeeking : {false, true}) {
        timeSampling(67, 60, isSeeking);
        timeSampling(67, 3000, isSeeking);
        timeSampling(500, 300, isSeeking);
        timeSampling(67, 300, isSeeking, KeySpacing::Reduced);
        timeSampling(67, 300, isSeeking, KeySpacing::Irregular);
        timeSampling(67, 3000, isSeeking, KeySpacing::Irregular);
    }
    std::print("Skinning with normals (target: 8 ns/vertex with 4 weights)\n");
    for (const int influences : {1, 2, 4, 8}) {
        timeSkinning(100'000, influences);
    }
    timeSkinning(1'000'000, 4);
    countAllocations(KeySpacing::Baked);
    countAllocations(KeySpacing::Irregular);
}
