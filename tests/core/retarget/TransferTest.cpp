#include "core/builtin/SampleModel.h"
#include "core/retarget/FootPlanting.h"
#include "core/retarget/ReferencePose.h"
#include "tests/core/retarget/SampleRigs.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace retarget;
using humanoid::Role;

float generateDegrees() {
    return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(-180, 180)));
}

/// Returns a meshless copy of `rig` moved by `transform`, with random bone axes, scales and handedness.
Model randomizeAxes(const RetargetRig& rig, const Affine3f& transform) {
    Model model{.skeleton = rig.skeleton()};
    std::vector<Affine3f> modelFromBone;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        const Quaternionf axes =
            makeRotation({1, 0, 0}, generateDegrees()) * makeRotation({0, 1, 0}, generateDegrees());
        const float scale = *rc::gen::element(1.0F, 0.01F, 100.0F, -1.0F);
        modelFromBone.push_back(transform * rig.modelFromRestBone[bone] *
                                Transform{axes, Vector3f::Zero(), Vector3f::Constant(scale)}.matrix());
        const BoneIndex parent = model.skeleton.bones[bone].parent;
        model.skeleton.bindPose[bone] = Transform::fromMatrix(
            parent == noBone ? modelFromBone[bone] : modelFromBone[parent].inverse() * modelFromBone[bone]);
    }
    model.skeleton.nodePose = model.skeleton.bindPose;
    return model;
}

Clip runTransfer(const SharedRig& source, const Clip& clip, const SharedRig& target) {
    return unwrap(transferClip(Retargeter(source, target), clip, 30));
}

}  // namespace

class TransferTest : public QObject {
    Q_OBJECT
private slots:
    void preservesMotionOnSameRig() {
        for (const SharedRig& rig : {getTallRig(), createRig(builtin::buildSampleModel())}) {
            for (const Clip& clip : rig->model->clips) {
                const Clip result = runTransfer(rig, clip, rig);
                QCOMPARE(result.duration, clip.duration);
                RT_COMPARE_NEAR(measureJointError(*rig, clip, *rig, result), 0, 1e-4);
            }
        }
    }

    void ignoresFacingScaleAndBoneAxes() {
        const SharedRig baseline = createRig({.skeleton = getStockyRig()->skeleton()}, getStockyRig()->map);
        const Clip expected = runTransfer(getTallRig(), getSampleClip("throw"), baseline);
        QVERIFY(rc::check([&] {
            const float size = *rc::gen::element(0.01F, 1.0F, 100.0F);
            const Quaternionf yaw = makeRotation(Vector3f::UnitY(), generateDegrees());
            const Affine3f transform = Transform{yaw, Vector3f::Zero(), Vector3f::Constant(size)}.matrix();
            const SharedRig randomized = createRig(randomizeAxes(*baseline, transform), baseline->map);
            const Clip actual = runTransfer(getTallRig(), getSampleClip("throw"), randomized);
            RC_ASSERT(measureJointError(*baseline, expected, *randomized, actual, transform) < 1e-3F * size);
            RC_ASSERT(measureJointError(*baseline, expected, *baseline, runTransfer(randomized, actual, baseline)) <
                      1e-3F);
        }));
    }

    void drivesRootParentedFootFromLeg() {
        Model detached{.skeleton = getStockyRig()->skeleton()};
        const SharedRig attached = createRig(detached, getStockyRig()->map);
        const BoneIndex foot = attached->map[Role::LeftFoot];
        detached.skeleton.bones[foot].parent = 0;
        detached.skeleton.bindPose[foot] = detached.skeleton.nodePose[foot] =
            Transform::fromMatrix(attached->modelFromRestBone[foot]);
        const SharedRig rig = createRig(detached, attached->map);
        const Clip& clip = getSampleClip("stroll");
        const Clip expected = runTransfer(getTallRig(), clip, attached);
        RT_COMPARE_NEAR(measureJointError(*attached, expected, *rig, runTransfer(getTallRig(), clip, rig)), 0, 1e-4);
    }

    void drivesRootParentedDeformBoneFromTorso() {
        Model model{.skeleton = getStockyRig()->skeleton()};
        const Vector3f chest = getStockyRig()->getRestPosition(Role::Chest);
        const BoneIndex breast = model.skeleton.add({"breast", 0}, {.translation = chest + Vector3f(0, 0.05F, 0.05F)});
        const BoneIndex stand = model.skeleton.add({"stand", 0}, {Quaternionf::Identity(), {2, 0, 0}});
        model.meshes = {createBoneTriangles(model.skeleton)};
        const SharedRig rig = createRig(model, getStockyRig()->map);
        const auto posed = sampleModelPose(*rig, runTransfer(getTallRig(), getSampleClip("crouch"), rig), 1.2F);
        const auto toChestSpace = [&](const std::vector<Affine3f>& pose) {
            return (pose[rig->map[Role::Chest]].inverse() * pose[breast]).matrix().eval();
        };
        QVERIFY(toChestSpace(posed).isApprox(toChestSpace(rig->modelFromRestBone), 1e-4F));
        QVERIFY(posed[stand].isApprox(rig->modelFromRestBone[stand]));
        QVERIFY(posed[0].isApprox(rig->modelFromRestBone[0]));
    }

    void distributesBendOverShorterSpine() {
        const RetargetRig& rig = *getStockyRig();
        const Clip bend = createRotationClip(getTallRig()->map[Role::Chest], makeRotation(Vector3f::UnitX(), 40));
        const auto posed = sampleModelPose(rig, runTransfer(getTallRig(), bend, getStockyRig()), 1);
        for (const auto& [role, degrees] : {std::pair{Role::Spine, 20}, {Role::Chest, 40}, {Role::Hips, 0}}) {
            const Quaternionf rotation = rig.restBases[rig.map[role]].computeRotation(posed[rig.map[role]]);
            RT_COMPARE_NEAR(measureAngle(rotation, Quaternionf::Identity()), degrees, 0.5);
        }
    }

    void distributesRollToTwistBone() {
        const Skeleton& skeleton = getStockyRig()->skeleton();
        const Clip roll = createRotationClip(getTallRig()->map[Role::LeftHand], makeRotation(Vector3f::UnitX(), 80));
        const BoneIndex twist = *skeleton.find("forearm_twist.L");
        const Pose pose = animation::samplePose(skeleton, runTransfer(getTallRig(), roll, getStockyRig()), 1);
        RT_COMPARE_NEAR(measureAngle(pose[twist].rotation, skeleton.bindPose[twist].rotation), 40, 0.5);
    }

    void readsReferencePoseFromOtherModel() {
        const RetargetRig& tall = *getTallRig();
        auto crouched = std::make_shared<Model>(Model{.skeleton = tall.skeleton()});
        crouched->skeleton.bindPose = animation::samplePose(tall.skeleton(), getSampleClip("crouch"), 1.2F);
        QVERIFY(findByCode(unwrap(prepareRig(crouched, tall.map))->diagnostics, "retarget.reference-pose"));
        const SharedRig corrected =
            unwrap(prepareRig(crouched, tall.map, unwrap(transferBindPose(*crouched, tall.map, *tall.model))));
        const Vector3f error = corrected->getRestPosition(Role::LeftHand) - tall.getRestPosition(Role::LeftHand);
        RT_COMPARE_NEAR(error.norm(), 0, 1e-4);
        RT_COMPARE_TEXT(getErrorCode(transferBindPose(*crouched, tall.map, *getStockyRig()->model)),
                        "retarget.reference-bones");
    }

    void removesFootSlideByPlanting() {
        const Retargeter retargeter(getTallRig(), getStockyRig());
        const ClipEvaluation unplanted = unwrap(retargetClip(retargeter, getSampleClip("stroll"))).evaluation;
        const auto planted = unwrap(retargetClip(retargeter, getSampleClip("stroll"), {.plantsFeet = true})).evaluation;
        QCOMPARE_GT(unplanted.getWorstCurve(Metric::FootSlide).series.mean, 0.03F);
        QCOMPARE_GT(planted.getWorstCurve(Metric::FootSlide).series.measuredFrameCount, 20);
        RT_COMPARE_NEAR(planted.getWorstCurve(Metric::FootSlide).series.mean, 0, 0.01);
        RT_COMPARE_NEAR(planted.getWorstCurve(Metric::Floor).series.mean, 0, 0.005);
        RT_COMPARE_NEAR(planted.getWorstCurve(Metric::LimbAngle).series.maximum, 0, 0.1);
    }

    void keepsPlantedLoopSeamless() {
        const Retargeter retargeter(getTallRig(), getStockyRig());
        const Clip walk = unwrap(retargetClip(retargeter, getSampleClip("walk"), {.plantsFeet = true})).clip;
        for (const BoneTracks& tracks : walk.bones) {
            RT_COMPARE_NEAR(measureAngle(tracks.rotation.values.front(), tracks.rotation.values.back()), 0, 0.2);
        }
    }

    void keepsContactOffsetConstantInSlidingLoop() {
        BodyTracer tracer(*getTallRig(), 31);
        for (int frame = 0; frame <= 30; ++frame) {
            tracer.addFrame(getTallRig()->modelFromRestBone);
        }
        BodyTrace source = std::move(tracer).finish();
        BodyTrace target = source;
        for (size_t frame = 10; frame < 20; ++frame) {
            source[frame].soles[0].displacement.z() = frame < 15 ? 0.03F : -0.03F;
            target[frame].soles[0].displacement.z() = source[frame].soles[0].displacement.z() + 0.01F;
        }
        const auto moves = plantFeet(Retargeter(getTallRig(), getTallRig()), source, target, 30);
        for (const size_t frame : {10, 20, 30}) {
            RT_COMPARE_NEAR((moves[frame].ankleOffsets[0] - moves[0].ankleOffsets[0]).norm(), 0, 1e-3);
        }
    }

    void keepsOnlyVerticalMotionInPlace() {
        const Retargeter retargeter(getTallRig(), getStockyRig());
        const auto getFinalHips = [&](const RetargetOptions& options) {
            const Clip clip = unwrap(retargetClip(retargeter, getSampleClip("stroll"), options)).clip;
            return getStockyRig()->getHipCenter(sampleModelPose(*getStockyRig(), clip, clip.duration));
        };
        QCOMPARE_GT(getFinalHips({}).z(), 2);
        QVERIFY(getFinalHips({.isInPlace = true}).isApprox(Vector3f(0, getFinalHips({}).y(), 0), 0.02F));
    }

    void keepsClipOrderAndCancels() {
        const Retargeter retargeter(getTallRig(), getStockyRig());
        const std::vector<size_t> clips{4, 0, 3};
        RT_COMPARE_TEXT(unwrap(retargetClips(retargeter, clips))[2].clip.name, "crouch");
        std::stop_source stop;
        stop.request_stop();
        RT_COMPARE_TEXT(getErrorCode(retargetClips(retargeter, clips, {}, {stop.get_token()})), "job.cancelled");
        RT_COMPARE_TEXT(getErrorCode(retargetClip(retargeter, {"endless", 1e7F})), "input.limit");
    }
};

RT_TEST_CLASS(TransferTest);

}  // namespace rigtailor::test

#include "TransferTest.moc"
