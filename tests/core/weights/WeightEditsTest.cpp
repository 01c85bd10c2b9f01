#include "core/editing/weights/WeightEdits.h"

#include "core/model/Invariants.h"
#include "core/model/Skinning.h"
#include "tests/core/weights/TubeCharacter.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace editing;
using humanoid::Role;

Model editWeights(Model model, const Edit& edit) {
    Diagnostics diagnostics;
    unwrap(applyWeightEdit(model, edit, diagnostics));
    unwrap(checkInvariants(model, {}));
    return model;
}

float measureBindPoseError(const Model& before, const Model& after) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(before.skeleton, before.skeleton.bindPose);
    const std::vector<Vector3f> expected = computePosedPositions(before.meshes[0], modelFromBone);
    const std::vector<Vector3f> actual = computePosedPositions(after.meshes[0], modelFromBone);
    float error = 0;
    for (size_t vertex = 0; vertex < expected.size(); ++vertex) {
        error = std::max(error, (expected[vertex] - actual[vertex]).norm());
    }
    return error;
}

int generateIndex(size_t count) {
    return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(count)));
}

float generateFraction() {
    return static_cast<float>(generateIndex(11)) / 10;
}

WeightStroke generateStroke(const Mesh& mesh) {
    WeightStroke stroke{.radius = 0.02F + 0.2F * generateFraction(), .weight = generateFraction()};
    stroke.isSmoothing = generateIndex(3) == 0;
    for (int count = 1 + generateIndex(4); count > 0; --count) {
        stroke.points.push_back(mesh.positions[generateIndex(mesh.positions.size())]);
    }
    return stroke;
}

Edit generateWeightEdit(const Model& model) {
    const std::string& bone = model.skeleton.bones[generateIndex(model.skeleton.bones.size())].name;
    switch (generateIndex(6)) {
    case 0:
        return {.type = EditType::LimitWeights, .maxInfluences = 1 + generateIndex(4)};
    case 1:
        return {.type = EditType::PruneWeights, .threshold = generateFraction()};
    case 2:
        return {.type = EditType::MirrorWeights, .sourceSide = humanoid::bothSides.at(generateIndex(2))};
    case 3:
        return {.type = EditType::SmoothWeights, .bones = {bone}, .iterations = 1 + generateIndex(3)};
    case 4:
        return {.type = EditType::RepairWeights};
    default:
        return {.type = EditType::PaintWeights, .bone = bone, .strokes = {generateStroke(model.meshes[0])}};
    }
}

}  // namespace

class WeightEditsTest : public QObject {
    Q_OBJECT
private slots:
    void limitGivesDroppedWeightToRelatedBone() {
        TubeCharacter character;
        const humanoid::HumanoidMap& map = character.map;
        character.setWeights(
            0, {{map[Role::LeftUpperLeg], 0.4F}, {map[Role::LeftLowerArm], 0.35F}, {map[Role::LeftHand], 0.25F}});
        const Eigen::MatrixXf weights =
            getWeightMatrix(editWeights(character.model, {.type = EditType::LimitWeights, .maxInfluences = 2}));
        RT_COMPARE_NEAR(weights(0, map[Role::LeftLowerArm]), 0.6, 1e-6);
        RT_COMPARE_NEAR(weights(0, map[Role::LeftUpperLeg]), 0.4, 1e-6);
    }

    void pruneKeepsLargestWeightBelowThreshold() {
        TubeCharacter character;
        character.setWeights(0, {{1, 0.28F}, {2, 0.26F}, {3, 0.24F}, {4, 0.22F}});
        character.setWeights(1, {{1, 0.54F}, {2, 0.36F}, {3, 0.1F}});
        const Eigen::MatrixXf weights =
            getWeightMatrix(editWeights(character.model, {.type = EditType::PruneWeights, .threshold = 0.3F}));
        RT_COMPARE_NEAR(weights(0, 1), 1, 1e-6);
        RT_COMPARE_NEAR(weights(1, 1), 0.6, 1e-6);
        RT_COMPARE_NEAR(weights(1, 2), 0.4, 1e-6);
    }

    void mirrorRestoresOppositeLimb() {
        TubeCharacter character;
        const Model original = character.model;
        character.moveWeights(Role::RightLowerArm, Role::RightUpperArm);
        const Model mirrored =
            editWeights(character.model, {.type = EditType::MirrorWeights, .sourceSide = humanoid::Side::Left});
        QVERIFY(measureWeightDifference(original, mirrored) < 0.01F);
    }

    void smoothingKeepsSeamsClosedAndOtherLimbsUnchanged() {
        const TubeCharacter character;
        const Model rigid = editWeights(character.model, {.type = EditType::LimitWeights, .maxInfluences = 1});
        const Eigen::MatrixXf weights = getWeightMatrix(editWeights(
            rigid,
            {.type = EditType::SmoothWeights, .bones = {character.getName(Role::LeftLowerArm)}, .iterations = 8}));
        const Eigen::Index stride = TubeCharacter::ringVertexCount;
        const Eigen::Index armVertexCount = TubeCharacter::ringCount * stride;
        for (Eigen::Index vertex = 0; vertex + stride < armVertexCount; vertex += stride) {
            QVERIFY(weights.row(vertex) == weights.row(vertex + stride - 1));
            QVERIFY((weights.row(vertex) - weights.row(vertex + stride)).cwiseAbs().maxCoeff() < 0.6F);
        }
        const Eigen::Index otherCount = weights.rows() - armVertexCount;
        QVERIFY(weights.bottomRows(otherCount).isApprox(getWeightMatrix(rigid).bottomRows(otherCount)));
    }

    void repairInpaintsUnweightedAndStrayVertices() {
        TubeCharacter character;
        const Model original = character.model;
        for (const std::uint32_t vertex : character.selectPatch(Role::LeftLowerLeg, 0.06F)) {
            character.setWeights(vertex, {});
        }
        for (const std::uint32_t vertex : character.selectPatch(Role::RightLowerLeg, 0.06F)) {
            character.setWeights(vertex, {{character.map[Role::LeftHand], 1}});
        }
        const Model repaired = editWeights(character.model, {.type = EditType::RepairWeights});
        QVERIFY(repaired.meshes[0].skin.unweightedVertices.empty());
        QVERIFY(measureWeightDifference(original, repaired) < 0.05F);
    }

    void repairBindsUnweightedModelToNearestBones() {
        TubeCharacter character;
        for (size_t vertex = 0; vertex < character.model.meshes[0].positions.size(); ++vertex) {
            character.setWeights(vertex, {});
        }
        Diagnostics diagnostics;
        unwrap(applyWeightEdit(character.model, {.type = EditType::RepairWeights}, diagnostics));
        QVERIFY(findByCode(diagnostics, "edit.approximated"));
        QCOMPARE(getWeightMatrix(character.model)(5 * Eigen::Index{TubeCharacter::ringVertexCount},
                                                  character.map[Role::LeftUpperArm]),
                 1.0F);
    }

    void paintRebindsJointWithArbitraryMatrix() {
        TubeCharacter character;
        const BoneIndex head = character.map[Role::Head];
        Mesh& mesh = character.model.meshes[0];
        mesh.skin.joints[head].boneFromMesh.setIdentity();
        const WeightStroke stroke{.points = {mesh.positions[0]}, .radius = 0.08F, .weight = 0.6F};
        const Model painted =
            editWeights(character.model,
                        {.type = EditType::PaintWeights, .bone = character.getName(Role::Head), .strokes = {stroke}});
        const Eigen::MatrixXf weights = getWeightMatrix(painted);
        RT_COMPARE_NEAR(weights(0, head), 0.6, 1e-6);
        for (Eigen::Index vertex = 0; vertex < weights.rows(); ++vertex) {
            QVERIFY(weights(vertex, head) == 0 || (mesh.positions[vertex] - mesh.positions[0]).norm() < stroke.radius);
        }
        QVERIFY(measureBindPoseError(character.model, painted) < 1e-5F);
    }

    void subtractingOnlyInfluenceGivesWeightToParent() {
        const TubeCharacter character;
        const WeightStroke stroke{.points = {character.model.meshes[0].positions[0]}, .weight = 0};
        const Model painted = editWeights(
            character.model,
            {.type = EditType::PaintWeights, .bone = character.getName(Role::LeftUpperArm), .strokes = {stroke}});
        QCOMPARE(getWeightMatrix(painted)(0, character.map[Role::LeftShoulder]), 1.0F);
    }

    void rejectsUnknownBone() {
        Model model = TubeCharacter().model;
        Diagnostics diagnostics;
        const Status status = applyWeightEdit(model, {.type = EditType::SmoothWeights, .bones = {"Tail"}}, diagnostics);
        QVERIFY(!status && contains(status.error().message, "Tail"));
    }

    void dabsMatchReplayedStrokes() {
        const TubeCharacter character;
        QVERIFY(rc::check([&] {
            const BoneIndex bone = generateIndex(character.model.skeleton.bones.size());
            Edit edit{.type = EditType::PaintWeights, .bone = character.model.skeleton.bones[bone].name};
            WeightBrush brush(character.model);
            std::vector<float> displayed = brush.getBoneWeights(0, bone);
            for (int count = 1 + generateIndex(3); count > 0; --count) {
                const WeightStroke stroke = generateStroke(character.model.meshes[0]);
                brush.beginStroke(bone, stroke);
                for (const Vector3f& point : stroke.points) {
                    for (const WeightChange& change : brush.addDab(point)) {
                        displayed[change.vertex] = change.weight;
                    }
                }
                edit.strokes.push_back(brush.getStroke());
            }
            const Eigen::MatrixXf replayed = getWeightMatrix(editWeights(character.model, edit));
            const float error =
                (replayed.col(bone) - Eigen::VectorXf::Map(displayed.data(), replayed.rows())).cwiseAbs().maxCoeff();
            RC_ASSERT(error < 1e-6F);
        }));
    }

    void randomEditsKeepBindPoseAndInvariants() {
        const TubeCharacter original;
        QVERIFY(rc::check([&] {
            TubeCharacter character = original;
            for (int count = generateIndex(10); count > 0; --count) {
                const int vertex = generateIndex(original.model.meshes[0].positions.size());
                character.setWeights(vertex,
                                     {{generateIndex(original.model.skeleton.bones.size()), generateFraction()}});
            }
            Model model = character.model;
            for (int count = 1 + generateIndex(3); count > 0; --count) {
                model = editWeights(model, generateWeightEdit(model));
            }
            RC_ASSERT(measureBindPoseError(character.model, model) < 1e-4F);
        }));
    }
};

RT_TEST_CLASS(WeightEditsTest);

}  // namespace rigtailor::test

#include "WeightEditsTest.moc"
