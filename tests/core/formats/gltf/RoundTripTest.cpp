#include "core/animation/Sampling.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/model/Skinning.h"
#include "tests/core/formats/gltf/GltfBuilder.h"
#include "tests/core/formats/gltf/RandomModel.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

/// Returns all vertices, then the joints in `jointOrder`, at `seconds` of clip 0 (the bind pose for `std::nullopt`).
std::vector<Vector3f> collectPosedPoints(const Model& model, const Skeleton& jointOrder, std::optional<float> seconds) {
    const Clip& clip = model.clips.at(0);
    const std::vector<Affine3f> modelFromBone = toModelSpace(
        model.skeleton, seconds ? animation::samplePose(model.skeleton, clip, *seconds) : model.skeleton.bindPose);
    std::vector<Vector3f> points;
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) {
        std::vector<float> weights(seconds ? model.meshes[mesh].morphs.size() : 0);
        if (seconds) {
            animation::sampleMorphWeights(model.meshes[mesh], mesh, clip, *seconds, weights);
        }
        points.append_range(computePosedPositions(model.meshes[mesh], modelFromBone, weights));
    }
    for (const Bone& bone : jointOrder.bones) {
        points.emplace_back(modelFromBone[model.skeleton.find(bone.name).value()].translation());
    }
    return points;
}

float computeMaxDistance(const Model& model, const Model& copy, std::optional<float> seconds) {
    const std::vector<Vector3f> expected = collectPosedPoints(model, model.skeleton, seconds);
    const std::vector<Vector3f> actual = collectPosedPoints(copy, model.skeleton, seconds);
    RC_ASSERT(actual.size() == expected.size());
    float maxDistance = 0;
    for (size_t index = 0; index < expected.size(); ++index) {
        maxDistance = std::max(maxDistance, (actual[index] - expected[index]).norm());
    }
    return maxDistance;
}

}  // namespace

class RoundTripTest : public QObject {
    Q_OBJECT
private slots:
    void roundTripsRandomAnimatedModel() {
        QVERIFY(rc::check([](unsigned seed, bool isBinary) {
            const Model model = generateRandomModel(seed);
            WriteReport report;
            const auto writeModel = [&] {
                return unwrap(gltf::writeGltf(model, isBinary ? "a.glb" : "a.gltf", report)).at(0).joinChunks();
            };
            RC_ASSERT(writeModel() == writeModel());
            const Model copy = unwrap(openGltfBytes(writeModel(), &report.diagnostics));
            RC_ASSERT(report.diagnostics.empty());
            RC_ASSERT(copy.clips.at(0).duration == model.clips[0].duration);
            for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
                RC_ASSERT(copy.meshes.at(mesh).name == model.meshes[mesh].name);
                RC_ASSERT(copy.meshes[mesh].skin.isRigid == model.meshes[mesh].skin.isRigid);
                RC_ASSERT(copy.meshes[mesh].indices == model.meshes[mesh].indices);
                RC_ASSERT(std::ranges::equal(copy.meshes[mesh].uvs, model.meshes[mesh].uvs));
            }
            RC_ASSERT(computeMaxDistance(model, copy, std::nullopt) < 1e-4F);
            for (int frame = 0; frame < animation::countFrames(model.clips[0]); frame += 3) {
                RC_ASSERT(computeMaxDistance(model, copy, animation::getFrameTime(model.clips[0], frame)) < 1e-3F);
            }
        }));
    }
};

RT_TEST_CLASS(RoundTripTest);

}  // namespace rigtailor::test

#include "RoundTripTest.moc"
