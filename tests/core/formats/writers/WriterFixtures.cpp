#include "tests/core/formats/writers/WriterFixtures.h"

#include "core/animation/Sampling.h"
#include "core/formats/bvh/BvhReader.h"
#include "core/formats/fbx/FbxReader.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <random>

namespace rigtailor::test {
namespace {

class RigGenerator {
public:
    explicit RigGenerator(unsigned seed) : m_random(seed) {}

    int generateIndex(int count) { return static_cast<int>(m_random() % static_cast<unsigned>(count)); }
    float generateNumber() { return static_cast<float>(generateIndex(2001)) / 1000 - 1; }
    Vector3f generatePoint() { return {generateNumber(), generateNumber(), generateNumber()}; }
    Vector3f generateScale() { return Vector3f::Constant(1 + 0.2F * generateNumber()); }
    Quaternionf generateRotation() {
        return Quaternionf{0.3F, generateNumber(), generateNumber(), generateNumber()}.normalized();
    }

    template <class Generate>
    auto generateTrack(const Generate& generate) {
        Track<decltype(generate())> track{.times = {0, 0.41F, 1},
                                          .interpolation = static_cast<Interpolation>(generateIndex(3))};
        track.values.resize(track.interpolation == Interpolation::CubicSpline ? 9 : 3);
        std::ranges::generate(track.values, generate);
        return track;
    }

    Mesh generateMesh(const Skeleton& skeleton, bool isRigid) {
        Mesh mesh{.name = isRigid ? "Prop" : "Body", .indices = {0, 1, 2}, .parts = {{0, 3, -1}}};
        mesh.skin = {.influencesPerVertex = isRigid ? 1 : 6, .isRigid = isRigid};
        const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
        for (BoneIndex bone = 1; bone < (isRigid ? 2 : skeleton.size()); ++bone) {
            mesh.skin.joints.push_back({bone, modelFromBone[bone].inverse()});
        }
        mesh.morphs.push_back({.name = "smile", .defaultWeight = 0.25F});
        for (int vertex = 0; vertex < 3; ++vertex) {
            mesh.positions.emplace_back(generatePoint() + 3 * Vector3f::Unit(vertex));
            mesh.normals.emplace_back(Vector3f::UnitY());
            mesh.morphs[0].positionDeltas.push_back(generatePoint());
            for (int influence = 0; influence < mesh.skin.influencesPerVertex; ++influence) {
                mesh.skin.jointIndices.push_back(static_cast<std::uint16_t>(isRigid ? 0 : vertex + influence));
                mesh.skin.weights.push_back(1.0F / static_cast<float>(mesh.skin.influencesPerVertex));
            }
        }
        return mesh;
    }

private:
    std::mt19937 m_random;
};

}  // namespace

Model generateAnimatedRig(unsigned seed) {
    RigGenerator random(seed);
    Model model;
    Clip clip{.name = "Wave", .duration = 1};
    for (BoneIndex bone = 0; bone < 9; ++bone) {
        model.skeleton.add({std::format("bone{}", bone), bone == 0 ? noBone : random.generateIndex(bone), bone > 0},
                           {random.generateRotation(), random.generatePoint(), random.generateScale()});
        BoneTracks tracks{.bone = bone};
        tracks.rotation = random.generateTrack([&] { return random.generateRotation(); });
        if (random.generateIndex(3) == 0) {
            tracks.translation = random.generateTrack([&] { return random.generatePoint(); });
            tracks.scale = random.generateTrack([&] { return random.generateScale(); });
        }
        clip.bones.push_back(std::move(tracks));
    }
    model.meshes = {random.generateMesh(model.skeleton, false), random.generateMesh(model.skeleton, true)};
    clip.morphs.push_back({0, 0, random.generateTrack([&] { return 0.5F + 0.4F * random.generateNumber(); })});
    model.clips.push_back(std::move(clip));
    return model;
}

std::vector<Affine3f> sampleModelPose(const Model& model, float seconds) {
    return toModelSpace(model.skeleton, animation::samplePose(model.skeleton, model.clips.at(0), seconds));
}

Model readPlannedModel(const FilePlan& plan) {
    const TemporaryDirectory directory;
    const fs::path path = directory.getPath(plan.at(0).path.filename().string());
    const std::string bytes = plan[0].joinChunks();
    FileSource files;
    Diagnostics diagnostics;
    const JobControl job;
    ReadContext context{files, diagnostics, job};
    return unwrap(path.extension() == ".bvh" ? bvh::readBvh(bytes, path, context) : fbx::readFbx(bytes, path, context));
}

}  // namespace rigtailor::test
