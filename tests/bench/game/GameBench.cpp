#include "core/builtin/SampleFiles.h"
#include "core/builtin/SampleModel.h"
#include "core/builtin/StockClips.h"
#include "core/model/Skinning.h"
#include "core/source/ModelConversion.h"
#include "tests/bench/harness/Timing.h"

namespace rigtailor::bench {
namespace {

/// Returns the sample model, padded with hair bones to `count` bones.
source::GameModel createSampleWithBones(size_t count) {
    FileSource files;
    const fs::path directory = fs::temp_directory_path();
    FilePlan plan = builtin::planSampleFiles(directory);
    for (size_t bone = builtin::buildSampleSkeleton().size(); bone < count; ++bone) {
        plan.front().bytes += std::format("$definebone hair{} Hat 1 0 0 0 0 0\n", bone);
    }
    for (const PlannedFile& file : plan) {
        files.addOverlay(file.path, file.bytes);
    }
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    return *source::readQcForGame(plan.front().path, {}, context);
}

void timeTuning() {
    const source::GameModel model = createSampleWithBones(250);
    const source::StockClips clips = builtin::createBuiltInClips(model.reference.skeleton);
    const Mesh mesh = builtin::buildSampleModel().meshes.front();
    const size_t copies = 100'000 / mesh.countTriangles() + 1;
    std::vector<Vector3f> positions(mesh.positions.size());
    std::vector<Vector3f> normals(positions.size());

    double height = 0;
    const auto runSliderStep = [&] {
        height = -height + 0.5;
        const source::GameRig rig = source::buildGeneratedRig(model, {height, source::LockWeights{0.7}});
        doNotOptimize(source::measureRig(rig, model.reference.skeleton, clips));
        studio::StudioSkeleton posed = rig.bones;
        const studio::StudioPose pose = source::computeGamePose(rig, clips.walk.frames[3]);
        for (size_t bone = 0; bone < posed.size(); ++bone) {
            posed[bone].parentFromBone = pose[bone];
        }
        const Skeleton skeleton = source::toModel({.bones = posed}, {}).skeleton;
        const std::vector<Affine3f> joints = computeJointMatrices(mesh.skin, toModelSpace(skeleton, skeleton.bindPose));
        for (size_t copy = 0; copy < copies; ++copy) {
            skinMesh(mesh, joints, {}, positions, normals);
            doNotOptimize(positions);
        }
    };
    printRow(std::format("Slider: measure, pose {} bones, skin {} triangles", model.rig.bones.size(),
                         copies * mesh.countTriangles()),
             1000 * measureSeconds(runSliderStep), "ms", "a 60 Hz frame is 16.7 ms");
    printRow("Suggest", 1000 * measureSeconds([&] { doNotOptimize(source::suggestTuning(model, clips)); }), "ms");
    const auto createClips = [&] { doNotOptimize(builtin::createBuiltInClips(model.reference.skeleton)); };
    printRow("Built-in clips", 1000 * measureSeconds(createClips), "ms");
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    rigtailor::bench::timeTuning();
}
