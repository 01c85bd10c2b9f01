#include "core/source/ModelConversion.h"

#include "core/animation/Sampling.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/model/Skinning.h"
#include "tests/core/formats/studio/StudioReadResult.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

studio::StudioModel createStudioLeg() {
    return unwrap(
        StudioReadResult("nodes\n0 hip -1\n1 knee 0\nend\nskeleton\ntime 0\n0 10 20 30 0 0 0\n1 100 0 0 0 0 0\nend\n"
                         "triangles\nskin\n0 0 0 0 0 0 2 0 0.25 2 0 0.1 1 0.3\n0 100 0 0 0 0 0 0 0\n"
                         "0 0 100 0 0 0 1 0 0\nend\n")
            .model);
}

Model roundTripSmd(const studio::StudioModel& studio, const studio::StudioClip* clip = nullptr) {
    return source::toModel(unwrap(StudioReadResult(unwrap(studio::writeSmd(studio, clip))).model), FileFormat::Smd);
}

std::vector<Affine3f> getBindMatrices(const Model& model) {
    return toModelSpace(model.skeleton, model.skeleton.bindPose);
}

}  // namespace

class ModelConversionTest : public QObject {
    Q_OBJECT
private slots:
    void rotatesOnlyRootBones() {
        const Model model = source::toModel(createStudioLeg(), FileFormat::Smd);
        unwrap(checkInvariants(model, {}));
        QVERIFY(getBindMatrices(model)[1].translation().isApprox(Vector3f(110, 30, -20) * 0.0254F));
        QVERIFY(model.skeleton.bindPose[1].translation.isApprox(Vector3f(2.54F, 0, 0)));
        QVERIFY(model.skeleton.bindPose[1].rotation.isApprox(Quaternionf::Identity()));
    }

    void keepsYUpOrientation() {
        studio::StudioModel studio = createStudioLeg();
        studio.isYUp = true;
        const Model model = source::toModel(studio, FileFormat::Dmx);
        QVERIFY(model.skeleton.bindPose[0].translation.isApprox(Vector3f(10, 20, 30) * 0.0254F));
    }

    void convertsTheMeshAndNormalizesWeights() {
        const Model model = source::toModel(createStudioLeg(), FileFormat::Smd);
        const Mesh& mesh = model.meshes.at(0);
        QVERIFY(computePosedPositions(mesh, getBindMatrices(model))[2].isApprox(Vector3f(0, 0, -2.54F)));
        QCOMPARE(mesh.normals, std::vector(3, Vector3f(0, 1, 0)));
        QCOMPARE(mesh.uvs[0].y(), 0.75F);
        QCOMPARE(mesh.skin.joints[mesh.skin.jointIndices[0]].bone, 1);
        QCOMPARE(mesh.skin.weights[0], 0.75F);
    }

    void bakesScaleOutOfBonesMeshesAndClips() {
        for (const Vector3f& scale : {Vector3f(0.01F, 0.01F, 0.01F), Vector3f(1, 2, 3), Vector3f(-1, 1, 1)}) {
            Model model = createChainModel();
            model.skeleton.bindPose[0] = model.skeleton.nodePose[0] = {makeRotation({1, 0, 0}, 30), {1, 2, 3}, scale};
            Diagnostics diagnostics;
            const studio::StudioModel studio = unwrap(source::fromModel(model, diagnostics));
            QVERIFY(diagnostics.empty());

            const Model mesh = roundTripSmd(studio);
            const std::vector<Vector3f> expected = computePosedPositions(model.meshes[0], getBindMatrices(model));
            const bool isMirrored = scale.x() < 0;
            QVERIFY(mesh.meshes.at(0).positions.at(isMirrored ? 8 : 7).isApprox(expected[7], 1e-5F));
            QVERIFY(getBindMatrices(mesh)[2].translation().isApprox(getBindMatrices(model)[2].translation(), 1e-5F));

            QCOMPARE(studio.clips.at(0).frames.size(), 31U);
            const Model animated = roundTripSmd(studio, &studio.clips[0]);
            const auto getTip = [](const Model& rig) -> Vector3f {
                return toModelSpace(rig.skeleton, animation::samplePose(rig.skeleton, rig.clips.at(0), 0.5F))[2]
                    .translation();
            };
            QVERIFY(getTip(animated).isApprox(getTip(model), 1e-5F));
        }
    }

    void invertsToModel() {
        studio::StudioModel studio = createStudioLeg();
        studio.bones[0].parentFromBone.linear() = eulerToRotation({0.1, 0.2, 0.3});
        studio.attachments.push_back({"cap", 1, studio.bones[0].parentFromBone});
        Diagnostics diagnostics;
        const auto restored = unwrap(source::fromModel(source::toModel(studio, FileFormat::Smd), diagnostics));
        QVERIFY(restored.bones.at(0).parentFromBone.isApprox(studio.bones[0].parentFromBone, 1e-5));
        QVERIFY(restored.bones.at(1).parentFromBone.isApprox(studio.bones[1].parentFromBone, 1e-5));
        QVERIFY(restored.attachments.at(0).boneFromAttachment.isApprox(studio.bones[0].parentFromBone, 1e-5));
        QCOMPARE(restored.meshes.at(0).uvs, studio.meshes[0].uvs);
    }

    void sanitizesAndDeduplicatesNames() {
        Model model = createChainModel(5);
        const std::vector<std::string> names{"Arm", "arm", "arm_2", "say \"hi\"", std::string(300, 'x')};
        for (size_t bone = 0; bone < names.size(); ++bone) {
            model.skeleton.bones[bone].name = names[bone];
        }
        model.materials = {{"Material.001"}, {"Material.002"}, {"end"}};
        Diagnostics diagnostics;
        const studio::StudioModel studio = unwrap(source::fromModel(model, diagnostics));
        RT_COMPARE_TEXT(studio.bones[1].name, "arm_3");
        RT_COMPARE_TEXT(studio.bones[2].name, "arm_2");
        RT_COMPARE_TEXT(studio.bones[3].name, "say _hi_");
        QCOMPARE_LE(studio.bones[4].name.size(), 127);
        QCOMPARE(studio.materials, (std::vector<std::string>{"Material_001", "Material_002", "_end"}));
        QVERIFY(findByCode(diagnostics, "smd.renamed"));
    }

    void bindsStaticMeshAndKeepsOneSubmodel() {
        Model model = createChainModel();
        model.meshes.push_back(model.meshes[0]);
        model.meshes[0].skin = {};
        model.bodyGroups = {{"hat", {{"on", {0}}, {"off", {1}}}}};
        Diagnostics diagnostics;
        const studio::StudioModel studio = unwrap(source::fromModel(model, diagnostics));
        QCOMPARE(studio.meshes.size(), 1U);
        RT_COMPARE_TEXT(studio.bones.at(studio.meshes[0].getInfluences(0)[0].bone).name, "static_root");
        QVERIFY(findByCode(diagnostics, "smd.left-out"));
    }
};

RT_TEST_CLASS(ModelConversionTest);

}  // namespace rigtailor::test

#include "ModelConversionTest.moc"
