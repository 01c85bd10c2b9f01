#include "core/base/FileSource.h"

#include "core/base/Paths.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class FileSourceTest : public QObject {
    Q_OBJECT
private slots:
    void locatesFilesCaseInsensitively() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("Parts/Body.SMD", "bytes");
        FileSource files;
        QCOMPARE(files.findFile(directory.getPath() / parseFileReference("absent\\..\\parts\\body.smd")), file);
        QCOMPARE(files.resolvePathCase(directory.getPath("PARTS/new.smd")), directory.getPath("Parts/new.smd"));
        RT_COMPARE_TEXT(unwrap(files.read(file, 2)), "by");
    }

    void prefersExactCaseMatch() {
        const TemporaryDirectory directory;
        directory.writeFile("A.smd", "upper");
        RT_COMPARE_TEXT(unwrap(FileSource().read(directory.writeFile("a.smd", "lower"))), "lower");
    }

    void recordsMissingFilesForWatching() {
        const TemporaryDirectory directory;
        FileSource files;
        RT_COMPARE_TEXT(getErrorCode(files.read(directory.getPath("later.smd"))), "file.missing");
        QVERIFY(files.requestedPaths().contains(directory.getPath("later.smd")));
    }

    void readsOverlaidFiles() {
        const TemporaryDirectory directory;
        FileSource files;
        files.addOverlay(directory.getPath("anims/new.smd"), "planned");
        RT_COMPARE_TEXT(unwrap(files.read(directory.getPath("ANIMS/New.smd"))), "planned");
        QVERIFY(directory.takeSnapshot().empty());
    }

    void rejectsOversizedFileWithoutReading() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("huge", "");
        fs::resize_file(file, (1ULL << 30) + 1);
        RT_COMPARE_TEXT(getErrorCode(FileSource().read(file)), "input.limit");
    }
};

RT_TEST_CLASS(FileSourceTest);

}  // namespace rigtailor::test

#include "FileSourceTest.moc"
