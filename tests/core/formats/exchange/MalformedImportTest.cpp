#include "core/formats/fbx/FbxArrays.h"
#include "core/formats/fbx/FbxBinary.h"
#include "core/model/Invariants.h"
#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"
#include "tests/core/formats/exchange/TextSamples.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

std::vector<std::pair<std::string, std::string>> createImportSamples() {
    const FbxBuilder builder = createSkinnedFbx();
    return {{"a.fbx", builder.toAscii()}, {"b.fbx", builder.toBinary()}, {"a.bvh", sampleBvh}, {"a.obj", sampleObj}};
}

/// Returns an FBX 7.4 file (32-bit offsets) with a compressed array of two integers and length `declaredCount`.
std::string create32BitFbx(char declaredCount) {
    using namespace std::string_literals;
    const std::string compressed = qCompress(QByteArray("\7\0\0\0\xFF\xFF\xFF\xFF", 8)).mid(4).toStdString();
    const auto toBytes = [](size_t number) { return static_cast<char>(number) + "\0\0\0"s; };
    const std::string value = 'i' + toBytes(declaredCount) + toBytes(1) + toBytes(compressed.size()) + compressed;
    return "Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0"s + toBytes(41 + value.size()) + toBytes(1) +
           toBytes(value.size()) + "\1A" + value + std::string(13, '\0');
}

}  // namespace

class MalformedImportTest : public QObject {
    Q_OBJECT
private slots:
    void rejectsTruncatedFbxAndBvh() {
        for (const auto& [name, bytes] : createImportSamples()) {
            for (size_t size = 0; size < bytes.size() && name != "a.obj"; ++size) {
                QVERIFY2(!ImportResult(name, bytes.substr(0, size)).result,
                         qPrintable(QString("%1 of %2").arg(size).arg(name.c_str())));
            }
        }
    }

    /// OBJ has no end marker, so truncation is detectable inside a face but not between faces.
    void rejectsDetectableObjTruncation() {
        const size_t firstFaceEnd = sampleObj.find("\ng hat");
        const size_t lastFace = sampleObj.rfind("f ");
        for (size_t size = 0; size < sampleObj.size(); ++size) {
            const bool isDetectable = size < firstFaceEnd || (size > lastFace && size < sampleObj.size() - 1);
            QVERIFY2(!ImportResult("a.obj", sampleObj.substr(0, size)).result || !isDetectable,
                     qPrintable(QString::number(size)));
        }
    }

    void returnsValidModelOrErrorWhenFuzzed() {
        auto samples = createImportSamples();
        samples.insert(samples.end(), {{"c.fbx", convertFbxToBinary(samples[0].second, {true, true})},
                                       {"d.fbx", sampleFbx6},
                                       {"e.fbx", convertFbxToBinary(sampleFbx6)}});
        for (const auto& file : samples) {
            QVERIFY(rc::check([&] {
                std::string bytes = file.second;
                for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
                    bytes[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, bytes.size()))] =
                        *rc::gen::oneOf(rc::gen::elementOf(std::string("0123456789-e \n")),
                                        rc::gen::resize(100, rc::gen::arbitrary<char>()));
                }
                const ImportResult imported(file.first, bytes);
                return imported.result ? checkInvariants(*imported.result, {}).has_value()
                                       : !imported.result.error().location.file.empty();
            }));
        }
    }

    void rejectsInconsistentFbx() {
        const std::string text = createSkinnedFbx().toAscii();
        const std::vector<std::pair<std::string, std::string>> errorCases{
            {"a: 0,1,-3,0,2,-4", "a: 0,1,-3,0,2,-9"},
            {"a: 0,1,-3,0,2,-4", "a: 0,1,-3,0,2,3"},
            {"a: 0,0,0,1,0,0,", "a: 0,0,0,nan,0,0,"},
            {"a: 0,0,1,0\n", "a: 0,0,7,0\n"},
            {"Transform: *16", "Other: *16"},
            {"a: 2,3\n", "a: 2,4000\n"},
            {"Indexes: *1 {\na: 2", "Indexes: *1 {\na: -1"},
            {"Vertices: *12", "Vertices: *2000000000"},
            {"a: 0,46186158000", "a: 46186158000,0"},
            {"C: \"OO\",1,0", "C: \"OO\",1,2"},
            {"\"\",100", "\"\",0"},
            {"\"\",0,1,0", "\"\",0,1"}};
        for (const auto& [from, to] : errorCases) {
            QVERIFY2(ImportResult("a.fbx", replaceFirst(text, from, to)).getCode() == "fbx.damaged", to.c_str());
        }
    }

    void acceptsQuotedRecordNamesAndCommentsInArrays() {
        std::string text = replaceFirst(createSkinnedFbx().toAscii(), "a: 0,0,0,1,0,0,", "a: 0,0,0; 7,7\n,1,0,0,");
        text = replaceFirst(text, "GlobalSettings:", "Mode: 1\n\"Tool Settings\": {\n}\nGlobalSettings:");
        RT_COMPARE_POINT(ImportResult("a.fbx", text).getVertex(1), 1, 0, 0);
    }

    void acceptsRecordWithoutEndOffset() {
        std::string bytes = create32BitFbx(2);
        constexpr size_t endOffsetPosition = 27;
        bytes[endOffsetPosition] = 0;
        QCOMPARE(unwrap(fbx::parseBinaryFbx(bytes, {}, {})).root["A"].getArraySize(), 2);
    }

    void resolvesDuplicateIdsAndProperties() {
        FbxBuilder builder;
        builder.addNode("First", 0,
                        formatFbxProperty("Lcl Translation", "1,0,0") + formatFbxProperty("Lcl Translation", "2,0,0"));
        builder.addNode("Second", 0);
        const ImportResult file("a.fbx", replaceFirst(builder.toAscii(), "Model: 2,", "Model: 1,"));
        QCOMPARE(file->skeleton.size(), 1);
        RT_COMPARE_POINT(file.getJoint("First"), 2, 0, 0);
        QVERIFY(findByCode(file.diagnostics, "fbx.duplicate-id"));
    }

    void checksDecompressedArraySize() {
        const auto decodeArray = [](char declaredCount) {
            const std::string bytes = create32BitFbx(declaredCount);
            return fbx::decodeFbxArray<std::int32_t>(unwrap(fbx::parseBinaryFbx(bytes, {}, {})).root["A"]);
        };
        QCOMPARE(decodeArray(2).value(), (std::vector{7, -1}));
        QVERIFY(!decodeArray(1) && !decodeArray(100));
    }

    void reportsLineOfShortArray() {
        const std::string text = replaceFirst(createSkinnedFbx().toAscii(), "Vertices: *12", "Vertices: *9");
        const ImportResult file("a.fbx", text);
        RT_COMPARE_TEXT(file.getCode(), "fbx.damaged");
        QCOMPARE(file.result.error().location.line, 2 + std::ranges::count(text.substr(0, text.find("*9")), '\n'));
    }

    void rejectsDeepNesting() {
        RT_COMPARE_TEXT(ImportResult("a.fbx", QByteArray("A: {\n").repeated(100'000).toStdString()).getCode(),
                        "input.limit");
        FbxBuilder chain;
        for (int parent = 0; parent < 2000; ++parent) {
            chain.addNode("Link", parent);
        }
        RT_COMPARE_TEXT(ImportResult("a.fbx", chain.toBinary()).getCode(), "input.limit");
    }

    void rejectsFbx5AndUnknownFormats() {
        const ImportResult old("a.fbx", replaceFirst(createSkinnedFbx().toAscii(), "Version: 7400", "Version: 5800"));
        RT_COMPARE_TEXT(old.getCode(), "fbx.old-version");
        QVERIFY(contains(old.result.error().message, "older than FBX 6"));
        RT_COMPARE_TEXT(ImportResult("a.txt", "Dear reader").getCode(), "file.unknown-format");
    }

    void reportsProgressAndCancels() {
        for (const auto& [name, bytes] : createImportSamples()) {
            std::vector<double> fractions;
            const auto recordProgress = [&](double fraction, std::string_view) { fractions.push_back(fraction); };
            RT_COMPARE_TEXT(ImportResult(name, bytes, {}, {{}, recordProgress}).getCode(), "ok");
            QVERIFY(fractions.size() > 1 && std::ranges::is_sorted(fractions) && fractions.back() <= 1);
            std::stop_source source;
            const JobControl job{source.get_token(), [&](double, std::string_view) { source.request_stop(); }};
            RT_COMPARE_TEXT(ImportResult(name, bytes, {}, job).getCode(), "job.cancelled");
        }
    }
};

RT_TEST_CLASS(MalformedImportTest);

}  // namespace rigtailor::test

#include "MalformedImportTest.moc"
