#include "core/base/TextEncoding.h"
#include "tests/app/cli/CliRun.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {
namespace {

using Units = TextEncoding::Units;

struct TextFileFormat {
    const char* lineEnd = "\n";
    TextEncoding encoding;
    const char* suffix = "";  ///< Appended to the file contents.

    std::string encode(const std::string& text) const {
        return encodeText(QByteArray::fromStdString(text).replace("\n", lineEnd).toStdString() + suffix, encoding);
    }
};

constexpr std::array<TextFileFormat, 7> textFileFormats{{{"\r\n", {Units::Bytes, true}},
                                                         {"\r"},
                                                         {"\r", {}, "\n"},
                                                         {"\r\n", {Units::Utf16LittleEndian, true}},

                                                         {"\r\n", {Units::Utf32LittleEndian, true}},
                                                         {"\n", {Units::Utf32BigEndian, true}},
                                                         {"\r", {Units::Utf16BigEndian, true}}}};

constexpr const char* triangleObj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl 1\nf 1 2 3\n";

/// Writes every input in `format` to a subdirectory with a non-ASCII name.
void writeInputFiles(const TemporaryDirectory& directory, const TextFileFormat& format) {
    const std::map<std::string, std::string> texts{
        {"model.qc", "// 髪\n" + QcProject().toQcText()},
        {"body.smd", formatMeshSmd(createBiped())},
        {"idle.smd", formatPoseSmd(createBiped())},
        {"a.obj", triangleObj},
        {"a.mtl", "newmtl 1\nKd 1 0 0\n"},
        {"map.json", "{\"format\": \"rigtailor-map\",\n\"version\": 1,\n\"bones\": {\"hips\": \"Hair\"}}\n"},
        {"spline.json", "{\n\n\"bones\": 4\n}\n"},
        {"pose.json", "{\n\"sockets\": [{\"name\": \"帽\", \"bone\": \"Hair\"}]\n}\n"},
        {"broken.json", "{\n\"bones\": 4,\n\"iks\" 3, \"fps\": 30\n}\n"},
        {"work.rigtailor", "{\"format\": \"rigtailor-project\",\n\"version\": 1, \"next_id\": 2,\n"
                           "\"models\": [{\"id\": 1, \"path\": \"../é表/body.smd\"}]}\n"}};
    for (const auto& [name, text] : texts) {
        directory.writeFile("é表/" + name, format.encode(text));
    }
}

}  // namespace

class TextFileFormatTest : public QObject {
    Q_OBJECT
private slots:
    void returnsSameReplyForEveryEncoding_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("part");
        QTest::newRow("QC and SMD") << "inspect é表/model.qc" << "Hair";
        QTest::newRow("OBJ") << "inspect é表/a.obj" << "\"triangles\": 1";
        QTest::newRow("map") << "map é表/body.smd --load é表/map.json" << "\"hips\": \"Hair\"";
        QTest::newRow("spline") << "spline --settings é表/spline.json" << "spline_joint3";
        QTest::newRow("pose") << "sockets é表/body.smd --settings é表/pose.json" << "帽";
        QTest::newRow("error") << "spline --settings é表/broken.json" << "\"line\": 3";
        QTest::newRow("project") << R"(command model.inspect --json {"asset_id":1} --project é表/work.rigtailor)"
                                 << "Hair";
    }

    void returnsSameReplyForEveryEncoding() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, part);
        const TemporaryDirectory directory;
        writeInputFiles(directory, {});
        const QString expected = runCli(directory, arguments + " --format json").output;
        QVERIFY2(expected.contains(part), qPrintable(expected));
        for (const TextFileFormat& format : textFileFormats) {
            writeInputFiles(directory, format);
            QCOMPARE(runCli(directory, arguments + " --format json").output, expected);
        }
        writeInputFiles(directory, {"\n", {Units::Utf16LittleEndian, false}});
        QVERIFY(runCli(directory, arguments + " --format json").output.contains("text.no-byte-order-mark"));
    }

    void preservesEncodingWhenPatching() {
        const auto patchQc = [](const TextFileFormat& format) {
            const TemporaryDirectory directory;
            writeInputFiles(directory, format);
            runCli(directory, "proportions é表/model.qc --patch");
            return directory.readFile("é表/model.qc");
        };
        const std::string expected = patchQc({});
        QVERIFY(contains(expected, "delta autoplay"));
        for (const TextFileFormat& format : textFileFormats) {
            RT_COMPARE_TEXT(patchQc(format), format.encode(expected));
        }
    }

    void acceptsUppercaseObj() {
        const TemporaryDirectory directory;
        writeInputFiles(directory, {});
        const QString expected = runCli(directory, "inspect é表/a.obj --format json").output;
        directory.writeFile("é表/a.obj", QByteArray(triangleObj).toUpper().toStdString());
        QCOMPARE(runCli(directory, "inspect é表/a.obj --format json").output, expected);
    }

    void warnsAboutNoBreakSpaceInQc() {
        const TemporaryDirectory directory;
        QcProject().writeTo(directory);
        directory.writeFile("pasted.qc", "$include model.qc\n$scale\u00A02\n");
        QVERIFY(
            runCli(directory, "inspect pasted.qc").output.contains("pasted.qc:2: warning: This line has a no-break"));
    }
};

RT_TEST_CLASS(TextFileFormatTest);

}  // namespace rigtailor::test

#include "TextFileFormatTest.moc"
