#include "core/builtin/Mannequin.h"

#include "core/animation/Sampling.h"
#include "core/builtin/SampleModel.h"
#include "core/model/Invariants.h"
#include "core/model/Skinning.h"
#include "core/source/ModelConversion.h"
#include "core/source/References.h"
#include "tests/support/Test.h"

#include <random>

namespace rigtailor::test {
namespace {

Eigen::AlignedBox3f getBindBounds(const Model& model) {
    return computePosedBounds(model, toModelSpace(model.skeleton, model.skeleton.bindPose));
}

Model createStockRig(std::string_view id) {
    return source::toModel({.bones = source::loadStockSkeleton(*source::findStockSet(id))}, FileFormat::Smd);
}

/// Returns the signed volume of `mesh`, which is positive for counterclockwise outward winding.
float computeSignedVolume(const Mesh& mesh) {
    float volume = 0;
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto getCorner = [&](size_t corner) { return mesh.positions[mesh.indices[first + corner]]; };
        volume += getCorner(0).dot(getCorner(1).cross(getCorner(2))) / 6;
    }
    return volume;
}

}  // namespace

class MannequinTest : public QObject {
    Q_OBJECT
private slots:
    void buildsGroundedBodyForStockSkeleton() {
        for (const char* id : {"hl2_female", "hl2_male", "l4d2_zoey", "l4d2_coach"}) {
            Model model = createStockRig(id);
            builtin::addMannequin(model);
            unwrap(checkInvariants(model, {}));
            RT_COMPARE_NEAR(getBindBounds(model).min().y(), 0, 1e-3);
            RT_COMPARE_NEAR(getBindBounds(model).max().y(), 1.8, 0.15);
            RT_COMPARE_NEAR(computeSignedVolume(model.meshes.at(0)), 0.08, 0.03);
        }
    }

    void ignoresBoneNamesScaleAndFacing() {
        Model named = createStockRig("hl2_male");
        const Model meshless = named;
        builtin::addMannequin(named);
        for (const float scale : {0.01F, 100.0F}) {
            Model model = meshless;
            for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
                model.skeleton.bones[bone].name = "joint" + std::to_string(bone);
            }
            const Affine3f placement(Eigen::AngleAxisf(std::numbers::pi_v<float>, Vector3f::UnitY()) *
                                     Eigen::Scaling(scale));
            model.skeleton.bindPose[0] = Transform::fromMatrix(placement * model.skeleton.bindPose[0].matrix());
            model.skeleton.nodePose = model.skeleton.bindPose;
            builtin::addMannequin(model);
            unwrap(checkInvariants(model, {}));
            QCOMPARE(model.materials.size(), named.materials.size());
            QVERIFY(getBindBounds(model).isApprox(getBindBounds(named).transformed(placement), 0.02F));
        }
    }

    void enclosesJointsOfArbitrarySkeleton() {
        std::mt19937 random(3);
        const auto nextFloat = [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); };
        for (int boneCount = 2; boneCount < 40; ++boneCount) {
            Model model;
            model.skeleton.add({"root"}, {});
            for (int bone = 1; bone < boneCount; ++bone) {
                const float length = bone % 5 == 0 ? 0 : 1;
                model.skeleton.add({"bone", static_cast<BoneIndex>(random() % bone)},
                                   {.translation = length * Vector3f{nextFloat(), nextFloat(), nextFloat()}});
            }
            builtin::addMannequin(model);
            unwrap(checkInvariants(model, {}));
            QCOMPARE_GT(computeSignedVolume(model.meshes.at(0)), 0);
            const Eigen::AlignedBox3f bounds = getBindBounds(model);
            for (const Affine3f& modelFromBone : toModelSpace(model.skeleton, model.skeleton.bindPose)) {
                QVERIFY(bounds.contains(modelFromBone.translation()));
            }
        }
    }

    void addsNoMeshForZeroLengthSkeleton() {
        Model model;
        for (const BoneIndex parent : {noBone, 0, 1}) {
            builtin::addMannequin(model);
            QVERIFY(model.meshes.empty());
            model.skeleton.add({"bone", parent}, {});
        }
    }

    void generatesGroundedLoopingClips() {
        const Model model = builtin::buildSampleModel();
        unwrap(checkInvariants(model, {}));
        QCOMPARE(model.clips.size(), 2U);
        const auto computePose = [&](const Clip& clip, float seconds) {
            return toModelSpace(model.skeleton, animation::samplePose(model.skeleton, clip, seconds));
        };
        for (const Clip& clip : model.clips) {
            for (float seconds = 0; seconds < clip.duration; seconds += 0.11F) {
                RT_COMPARE_NEAR(computePosedBounds(model, computePose(clip, seconds)).min().y(), 0, 0.004);
            }
            const BoneIndex hand = model.skeleton.find("ValveBiped.Bip01_R_Hand").value();
            QVERIFY(computePose(clip, 0)[hand].isApprox(computePose(clip, clip.duration)[hand], 1e-4F));
            QVERIFY(!computePose(clip, 0)[hand].isApprox(computePose(clip, clip.duration / 4)[hand], 1e-2F));
        }
        // The hand and the foot on the same side swing in opposite phase.
        const Clip& walk = model.clips[1];
        const auto start = computePose(walk, 0);
        const auto getHalfCycleDeltaZ = [&](const char* name) {
            const BoneIndex bone = model.skeleton.find(name).value();
            return (computePose(walk, walk.duration / 2)[bone].translation() - start[bone].translation()).z();
        };
        QCOMPARE_LT(getHalfCycleDeltaZ("ValveBiped.Bip01_L_Foot"), -0.3F);
        QCOMPARE_GT(getHalfCycleDeltaZ("ValveBiped.Bip01_L_Hand"), 0.3F);
    }
};

RT_TEST_CLASS(MannequinTest);

}  // namespace rigtailor::test

#include "MannequinTest.moc"
