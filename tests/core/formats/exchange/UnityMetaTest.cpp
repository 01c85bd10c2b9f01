#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

const std::string sampleUnityMeta = R"(fileFormatVersion: 2
ModelImporter:
  serializedVersion: 21300
  meshes:
    globalScale: 2
    useFileScale: 1
  humanDescription:
    human:
    - boneName: Hip
      humanName: Hips
      limit: {min: {x: 0, y: 0, z: 0}}
    - boneName: Knee
      humanName: Left Thumb Proximal
    - boneName: Knee
      humanName: Tail
)";

ImportResult importWithMeta(const std::string& meta, const char* centimetersPerUnit = "100") {
    const std::string text = replaceFirst(createSkinnedFbx().toAscii(), formatFbxProperty("UnitScaleFactor", "100"),
                                          formatFbxProperty("UnitScaleFactor", centimetersPerUnit));
    return {"a.fbx", text, {{"a.fbx.meta", meta}}};
}

}  // namespace

class UnityMetaTest : public QObject {
    Q_OBJECT
private slots:
    void appliesMapAndScale() {
        const ImportResult file = importWithMeta(sampleUnityMeta);
        QVERIFY(file.diagnostics.empty());
        QCOMPARE(file->declaredRoles, (std::map<std::string, BoneIndex>{{"hips", 0}, {"leftThumbMetacarpal", 1}}));
        RT_COMPARE_POINT(file.getJoint("Knee"), 0, 2, 0);
        RT_COMPARE_POINT(file.getVertex(2, 1), -2, 2, 0);
        RT_COMPARE_POINT(file->skeleton.bindPose[0].scale, 1, 1, 1);
    }

    void replacesFileUnitIfItIsNotUsed() {
        RT_COMPARE_POINT(importWithMeta(sampleUnityMeta, "1").getJoint("Knee"), 0, 0.02F, 0);
        RT_COMPARE_POINT(
            importWithMeta(replaceFirst(sampleUnityMeta, "useFileScale: 1", "useFileScale: 0"), "1").getJoint("Knee"),
            0, 2, 0);
    }

    void warnsOfMissingBonesAndMalformedFiles() {
        const ImportResult renamed = importWithMeta(replaceFirst(sampleUnityMeta, "Name: Knee", "Name: Shin"));
        QCOMPARE(renamed->declaredRoles.size(), 1);
        QVERIFY(findByCode(renamed.diagnostics, "fbx.unity-meta"));
        for (const char* scale : {"globalScale: [2", "globalScale: 0", "globalScale: large"}) {
            const ImportResult file = importWithMeta(replaceFirst(sampleUnityMeta, "globalScale: 2", scale));
            QVERIFY(findByCode(file.diagnostics, "fbx.unity-meta") && file->declaredRoles.empty());
            RT_COMPARE_POINT(file.getJoint("Knee"), 0, 1, 0);
        }
    }

    void limitsSizeAndNesting() {
        RT_COMPARE_TEXT(importWithMeta(std::string(9 << 20, ' ')).getCode(), "input.limit");
        RT_COMPARE_TEXT(
            importWithMeta(sampleUnityMeta + QByteArray("    - {}\n").repeated(300).toStdString()).getCode(),
            "input.limit");
        QVERIFY(findByCode(importWithMeta(std::string(5000, '[')).diagnostics, "fbx.unity-meta"));
    }

    void opensModelWithAnyMutatedMeta() {
        QVERIFY(rc::check([] {
            std::string meta = sampleUnityMeta;
            for (int count = *rc::gen::inRange(1, 6); count > 0; --count) {
                meta[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, meta.size()))] =
                    *rc::gen::oneOf(rc::gen::elementOf(std::string("09-:[{&*!|,? \n")),
                                    rc::gen::resize(100, rc::gen::arbitrary<char>()));
            }
            return importWithMeta(meta).result.has_value();
        }));
    }
};

RT_TEST_CLASS(UnityMetaTest);

}  // namespace rigtailor::test

#include "UnityMetaTest.moc"
