#include "core/builtin/SampleFiles.h"

#include "core/animation/Sampling.h"
#include "core/assets/Asset.h"
#include "core/builtin/SampleModel.h"
#include "core/formats/studio/StudioFile.h"
#include "core/model/Skinning.h"
#include "core/source/ModelConversion.h"
#include "core/source/References.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class SampleFilesTest : public QObject {
    Q_OBJECT

    TemporaryDirectory m_directory;
    FileSource m_files;
    Diagnostics m_diagnostics;
    ReadContext m_context{m_files, m_diagnostics};

    static AlignedBox3f computeBindBounds(const Model& model) {
        return computePosedBounds(model, toModelSpace(model.skeleton, model.skeleton.bindPose));
    }

    Model readSmd(std::string_view name) {
        auto file = unwrap(studio::readStudioFile(m_directory.getPath(name), studio::StudioDetail::Full, m_context));
        return source::toModel(file, FileFormat::Smd);
    }

private slots:
    void initTestCase() { unwrap(commitFiles(builtin::planSampleFiles(m_directory.getPath()))); }

    void plansDeterministicFilesWithQcFirst() {
        const FilePlan plan = builtin::planSampleFiles(m_directory.getPath());
        QCOMPARE(plan.front().path, m_directory.getPath("mannequin.qc"));
        for (const WrittenFile& file : unwrap(previewFiles(plan))) {
            QCOMPARE(file.change, FileChange::Unchanged);
        }
    }

    void usesStockAxesWithCustomLengths() {
        const studio::StudioSkeleton sample = builtin::buildSampleSkeleton();
        const studio::StudioSkeleton stock = source::loadStockSkeleton(*source::findStockSet("hl2_female"));
        QCOMPARE(sample.size(), stock.size() + 2);
        for (size_t bone = 0; bone < stock.size(); ++bone) {
            QCOMPARE(sample[bone].name, stock[bone].name);
            QVERIFY(sample[bone].parentFromBone.linear().isApprox(stock[bone].parentFromBone.linear()));
        }
        const auto getLengthDelta = [&](const char* name) {
            const BoneIndex bone = studio::findBone(stock, name).value();
            return (sample[bone].parentFromBone.translation() - stock[bone].parentFromBone.translation()).x();
        };
        QCOMPARE_LT(getLengthDelta("ValveBiped.Bip01_L_Foot"), -4);
        QCOMPARE_GT(getLengthDelta("ValveBiped.Bip01_R_Hand"), 1);
    }

    void opensAsSampleModelWithoutDiagnostics() {
        const Model expected = builtin::buildSampleModel();
        const Asset asset = unwrap(openAsset(m_directory.getPath("mannequin.qc")));
        RT_COMPARE_TEXT(asset.diagnostics.empty() ? "" : formatDiagnostic(asset.diagnostics.front()), "");
        const Model& model = *asset.model;
        QCOMPARE(model.skeleton.size(), expected.skeleton.size());
        QCOMPARE(model.ikChains.size(), 4U);
        QCOMPARE(computeMeshVisibility(model), (std::vector{true, true}));
        QCOMPARE(computeMeshVisibility(model, {{"hat", 1}}), (std::vector{true, false}));
        QVERIFY(computeBindBounds(model).isApprox(computeBindBounds(expected), 1e-3F));
        QCOMPARE(model.materials.size(), expected.materials.size());
        for (const Material& material : model.materials) {
            const auto match = std::ranges::find(expected.materials, material.name, &Material::name);
            QVERIFY(match != expected.materials.end() && material.baseColor.isApprox(match->baseColor, 0.01F));
        }
    }

    void writesSmdsMatchingSampleAnimation() {
        const Model expected = builtin::buildSampleModel();
        const Model body = readSmd("mannequin.smd");
        const Model idle = readSmd("idle.smd");
        QVERIFY(m_diagnostics.empty());
        QCOMPARE(body.meshes.at(0).countTriangles(), expected.meshes[0].countTriangles());
        const auto computeBounds = [](const Model& model, const Model& clipSource, float seconds) {
            const Pose pose = animation::samplePose(clipSource.skeleton, clipSource.clips.at(0), seconds);
            return computePosedBounds(model, toModelSpace(model.skeleton, pose), {{"hat", 1}});
        };
        for (const float seconds : {0.0F, 1.0F}) {
            QVERIFY(computeBounds(body, idle, seconds).isApprox(computeBounds(expected, expected, seconds), 1e-3F));
        }
        RT_COMPARE_NEAR(computeBindBounds(body).min().y(), 0, 1e-5);
    }
};

RT_TEST_CLASS(SampleFilesTest);

}  // namespace rigtailor::test

#include "SampleFilesTest.moc"
