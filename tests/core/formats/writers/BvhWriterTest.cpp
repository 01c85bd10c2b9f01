#include "core/formats/bvh/BvhWriter.h"

#include "tests/core/formats/writers/WriterFixtures.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

class BvhWriterTest : public QObject {
    Q_OBJECT
private slots:
    void keepsJointPositionsOfRandomRig() {
        QVERIFY(rc::check([](unsigned seed) {
            Model model = generateAnimatedRig(seed);
            // The reader infers the unit and the up axis from the bounds, so a static joint makes Y the longest axis.
            const BoneIndex marker = model.skeleton.add({"marker"}, {.translation = Vector3f(0, 100, 0)});
            WriteReport report;
            const Model copy = readPlannedModel(unwrap(bvh::writeBvh(model, "clip.bvh", report)));
            for (const float seconds : {0.0F, 0.2F, 0.7F, 1.0F}) {
                const std::vector<Affine3f> expected = sampleModelPose(model, seconds);
                const std::vector<Affine3f> actual = sampleModelPose(copy, seconds);
                const float scale = 100 / actual[copy.skeleton.find("marker").value()].translation().y();
                for (BoneIndex bone = 1; bone < marker; ++bone) {
                    const BoneIndex match = copy.skeleton.find(model.skeleton.bones[bone].name).value();
                    const float error = (scale * actual[match].translation() - expected[bone].translation()).norm();
                    RC_ASSERT(error < 0.005F);
                }
            }
        }));
    }

    void writesBindPoseInCentimetersWithoutClip() {
        Model model;
        model.skeleton.add({"hips"}, {.translation = Vector3f(0, 1, 0)});
        model.skeleton.add({"left leg", 0}, {.translation = Vector3f(0.125F, -0.5F, 0)});
        WriteReport report;
        const std::string text = unwrap(bvh::writeBvh(model, "pose.bvh", report)).at(0).joinChunks();
        QVERIFY(contains(text, "JOINT left_leg\n\t{\n\t\tOFFSET 12.5 -50 0\n\t\tCHANNELS 3 "));
        QVERIFY(text.ends_with("Frames: 1\nFrame Time: 0.03333333\n0 100 0 0 0 0 0 0 0\n"));
        QVERIFY(findByCode(report.diagnostics, "bvh.renamed"));
    }

    void reportsScaleTracks() {
        Model model;
        model.skeleton.add({"hips"}, {});
        BoneTracks tracks{.bone = 0};
        tracks.scale = {{0, 1}, {Vector3f(1, 1, 1), Vector3f(2, 2, 2)}};
        model.clips.push_back({.name = "Grow", .duration = 1, .bones = {tracks}});
        WriteReport report;
        QVERIFY(bvh::writeBvh(model, "clip.bvh", report).has_value());
        QCOMPARE(report.dropped.at("scale track"), size_t{1});
    }

    void rejectsModelWithoutBones() {
        WriteReport report;
        RT_COMPARE_TEXT(getErrorCode(bvh::writeBvh(Model(), "empty.bvh", report)), "bvh.no-skeleton");
    }
};

RT_TEST_CLASS(BvhWriterTest);

}  // namespace rigtailor::test

#include "BvhWriterTest.moc"
