#include "core/model/Skinning.h"

#include "core/animation/Sampling.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class SkinningTest : public QObject {
    Q_OBJECT
private slots:
    void blendsAnyNumberOfInfluences() {
        for (int count = 1; count <= 10; ++count) {
            Mesh mesh{.positions = {{1, 2, 3}, {-1, 0, 2}}, .normals = {{0, 1, 0}, {1, 0, 0}}};
            mesh.skin.influencesPerVertex = count;
            mesh.skin.weights.assign(2 * count, 0);
            mesh.skin.jointIndices.assign(2 * count, 0);
            std::vector<Affine3f> matrices;
            Affine3f blend(Eigen::Matrix4f::Zero());
            for (int joint = 0; joint < count; ++joint) {
                matrices.push_back(
                    Transform{makeRotation({1, 1, 0}, 10 + 9 * joint), Vector3f(joint, 1, 0), {2, 2, 2}}.matrix());
                mesh.skin.jointIndices[count + joint] = joint;
                mesh.skin.weights[count + joint] = 2.0F * (count - joint) / (count * (count + 1));
                blend.matrix() += mesh.skin.weights[count + joint] * matrices.back().matrix();
            }
            mesh.skin.weights[0] = 1;
            std::vector<Vector3f> positions(2);
            std::vector<Vector3f> normals(2);
            skinMesh(mesh, matrices, {}, positions, normals);
            QVERIFY(positions[0].isApprox(matrices[0] * mesh.positions[0]));
            QVERIFY(positions[1].isApprox(blend * mesh.positions[1]));
            QVERIFY(normals[1].isApprox((blend.linear() * mesh.normals[1]).normalized()));
        }
    }

    void rotatesAllNormalsOfLargeMesh() {
        Model model = createChainModel(45);
        model.skeleton.bindPose.assign(45, {makeRotation({1, 0, 0}, 7), {0, 1, 0}, {1.1F, 1.1F, 1.1F}});
        const Mesh& mesh = model.meshes[0];
        std::vector<Vector3f> positions(mesh.positions.size());
        std::vector<Vector3f> normals(positions.size());
        skinMesh(mesh, computeJointMatrices(mesh.skin, toModelSpace(model.skeleton, model.skeleton.bindPose)), {},
                 positions, normals);
        for (int vertex = 0; vertex < std::ssize(normals); ++vertex) {
            const int rotationCount = vertex / 3 + 1;
            QVERIFY(normals[vertex].isApprox(makeRotation({1, 0, 0}, 7 * rotationCount) * Vector3f::UnitZ(), 1e-4F));
        }
    }

    void appliesMorphsBeforeSkinning() {
        Model model = createChainModel();
        Mesh& mesh = model.meshes[0];
        mesh.morphs.push_back({"Up", std::vector(9, Vector3f(0, 1, 0)), {}, 0.25F});
        const auto bent = toModelSpace(model.skeleton, animation::samplePose(model.skeleton, model.clips[0], 1));
        QVERIFY(computePosedPositions(mesh, bent)[6].isApprox(Vector3f(-1.25F, 1, 0)));
        QVERIFY(computePosedPositions(mesh, bent, std::array{1.0F})[6].isApprox(Vector3f(-2, 1, 0)));
        mesh.skin = {};
        QVERIFY(computePosedPositions(mesh, bent)[6].isApprox(Vector3f(0, 2.25F, 0)));
    }

    void computesBoundsOfVisibleMeshesOrJoints() {
        Model model = createChainModel();
        const auto modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
        QVERIFY(computePosedBounds(model, modelFromBone).max().isApprox(Vector3f(0.1F, 2.1F, 0)));
        model.bodyGroups = {{"body", {{"shown", {0}}, {"blank", {}}}}};
        QVERIFY(computePosedBounds(model, modelFromBone, {{"body", 1}}).max().isApprox(Vector3f(0, 2, 0)));
        QVERIFY(computePosedBounds({}, {}).isEmpty());
    }
};

RT_TEST_CLASS(SkinningTest);

}  // namespace rigtailor::test

#include "SkinningTest.moc"
