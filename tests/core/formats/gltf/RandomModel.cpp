#include "tests/core/formats/gltf/RandomModel.h"

#include <format>
#include <numeric>
#include <random>

namespace rigtailor::test {
namespace {

class RandomGenerator {
public:
    explicit RandomGenerator(unsigned seed) : m_random(seed) {}

    int generateInt(int count) { return static_cast<int>(m_random() % count); }
    float nextFloat(float low, float high) { return low + (high - low) * static_cast<float>(generateInt(1001)) / 1000; }
    Vector3f nextPoint() { return {nextFloat(-1, 1), nextFloat(-1, 1), nextFloat(-1, 1)}; }
    Vector3f generateScale() { return Vector3f::Ones() + 0.2F * nextPoint(); }
    Quaternionf generateRotation() {
        return Quaternionf{nextFloat(0.1, 1), nextFloat(-1, 1), nextFloat(-1, 1), nextFloat(-1, 1)}.normalized();
    }
    Transform generateTransform() { return {generateRotation(), nextPoint(), generateScale()}; }

private:
    std::mt19937 m_random;
};

Skeleton generateSkeleton(RandomGenerator& random) {
    Skeleton skeleton;
    for (int count = 1 + random.generateInt(12); skeleton.size() < count;) {
        const BoneIndex bone =
            skeleton.add({std::format("bone{}", skeleton.size()), random.generateInt(skeleton.size() + 1) - 1},
                         random.generateTransform());
        if (random.generateInt(2) == 0) {
            skeleton.nodePose[bone] = random.generateTransform();
        }
    }
    return skeleton;
}

Mesh generateMesh(RandomGenerator& random, std::string name) {
    Mesh mesh{.name = std::move(name), .morphs = std::vector<Morph>(random.generateInt(3))};
    const int vertexCount = 3 * (1 + random.generateInt(4));
    const bool sharesVertices = random.generateInt(2) == 0;
    for (int vertex = 0; vertex < vertexCount; ++vertex) {
        mesh.positions.push_back(random.nextPoint());
        mesh.normals.push_back(random.generateRotation() * Vector3f::UnitX());
        mesh.uvs.emplace_back(random.nextPoint().head<2>());
        mesh.indices.push_back(sharesVertices ? random.generateInt(vertexCount) : vertex);
        if (vertex % 3 == 0) {
            mesh.parts.push_back({static_cast<std::uint32_t>(vertex), 3, random.generateInt(2) - 1});
        }
        for (Morph& morph : mesh.morphs) {
            morph.name = "shape";
            morph.defaultWeight = random.nextFloat(0, 1);
            morph.positionDeltas.push_back(random.generateInt(3) == 0 ? random.nextPoint() : Vector3f::Zero());
        }
    }
    return mesh;
}

/// Generates a skin whose mesh space differs from model space, as FBX allows.
Skin generateSkin(RandomGenerator& random, const Skeleton& skeleton, size_t vertexCount, bool isRigid) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    const Affine3f modelFromMesh = random.generateTransform().matrix();
    Skin skin{.influencesPerVertex = isRigid ? 1 : 1 + random.generateInt(10), .isRigid = isRigid};
    for (int count = isRigid ? 1 : 2 * skeleton.size(); std::ssize(skin.joints) < count;) {
        const BoneIndex bone = random.generateInt(skeleton.size());
        skin.joints.push_back({bone, modelFromBone[bone].inverse() * modelFromMesh});
    }
    for (size_t vertex = 0; vertex < vertexCount; ++vertex) {
        std::vector<float> weights;
        for (int influence = 0; influence < skin.influencesPerVertex; ++influence) {
            skin.jointIndices.push_back(random.generateInt(static_cast<int>(skin.joints.size())));
            weights.push_back(influence == 0 ? 1 : weights.back() * static_cast<float>(random.generateInt(8)) / 7);
        }
        const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
        std::ranges::transform(weights, std::back_inserter(skin.weights), [&](float weight) { return weight / sum; });
    }
    return skin;
}

template <class Generator>
auto generateTrack(RandomGenerator& random, const Generator& generateValue) {
    Track<decltype(generateValue())> track{.interpolation = static_cast<Interpolation>(random.generateInt(3))};
    for (int count = random.generateInt(4); std::ssize(track.times) < count;) {
        track.times.push_back((track.times.empty() ? 0 : track.times.back()) + random.nextFloat(0.1, 0.6));
        for (int value = 0; value < (track.interpolation == Interpolation::CubicSpline ? 3 : 1); ++value) {
            track.values.push_back(generateValue());
        }
    }
    return track;
}

}  // namespace

Model generateRandomModel(unsigned seed) {
    RandomGenerator random(seed);
    Model model{.skeleton = generateSkeleton(random), .materials = {{"cloth"}}, .clips = {{"wave", 2}}};
    for (const std::string name : {"skinned", "rigid", "free"}) {
        Mesh mesh = generateMesh(random, name);
        if (name != "free") {
            mesh.skin = generateSkin(random, model.skeleton, mesh.positions.size(), name == "rigid");
        }
        for (int morph = 0; morph < std::ssize(mesh.morphs); ++morph) {
            model.clips[0].morphs.push_back({static_cast<int>(model.meshes.size()), morph,
                                             generateTrack(random, [&] { return random.nextFloat(0, 1); })});
        }
        model.meshes.push_back(std::move(mesh));
    }
    for (BoneIndex bone = random.generateInt(3); bone < model.skeleton.size(); bone += 1 + random.generateInt(3)) {
        model.clips[0].bones.push_back({bone, generateTrack(random, [&] { return random.nextPoint(); }),
                                        generateTrack(random, [&] { return random.generateRotation(); }),
                                        generateTrack(random, [&] { return random.generateScale(); })});
    }
    return model;
}

}  // namespace rigtailor::test
