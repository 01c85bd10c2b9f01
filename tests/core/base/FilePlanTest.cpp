#include "core/base/FilePlan.h"

#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <future>
#include <latch>

namespace rigtailor::test {

class FilePlanTest : public QObject {
    Q_OBJECT
    using Snapshot = std::map<std::string, std::string>;
private slots:
    void createsDirectoriesAndLeavesNoTemporaryFiles() {
        const TemporaryDirectory directory;
        const auto written = unwrap(commitFiles({{directory.getPath("a/b/c.txt"), "new"}}));
        QCOMPARE(written.at(0).change, FileChange::Created);
        QCOMPARE(directory.takeSnapshot(), (Snapshot{{"a", ""}, {"a/b", ""}, {"a/b/c.txt", "new"}}));
    }

    void numbersBackupsAndSkipsEqualFiles() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("f", "one");
        for (const char* bytes : {"two", "three", "three"}) {
            unwrap(commitFiles({{file, bytes}}));
        }
        QCOMPARE(directory.takeSnapshot(), (Snapshot{{"f", "three"}, {"f.bak", "one"}, {"f.bak2", "two"}}));
    }

    void keepsSingleBackup() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("f", "one");
        for (const char* bytes : {"two", "three"}) {
            unwrap(commitFiles({{file, bytes, Backup::Single}}));
        }
        QCOMPARE(directory.takeSnapshot(), (Snapshot{{"f", "three"}, {"f.bak", "two"}}));
    }

    void writesNothingWhenALaterFileFails() {
        const TemporaryDirectory directory;
        const auto existing = directory.writeFile("old", "kept");
        directory.writeFile("blocked", "a file where a directory is needed");
        const auto before = directory.takeSnapshot();
        const auto result =
            commitFiles({{existing, "x"}, {directory.getPath("new/f"), "y"}, {directory.getPath("blocked/f"), "z"}});
        RT_COMPARE_TEXT(getErrorCode(result), "file.unwritable");
        QCOMPARE(directory.takeSnapshot(), before);
    }

    void rollsBackWhenRenameFails() {
        const TemporaryDirectory directory;
        const auto first = directory.writeFile("first", "kept");
        const auto second = directory.writeFile("second", "kept too");
        directory.writeFile("second.bak/entry", "");
        const auto before = directory.takeSnapshot();
        QVERIFY(!commitFiles({{first, "x"}, {directory.getPath("new"), "y"}, {second, "z", Backup::Single}}));
        QCOMPARE(directory.takeSnapshot(), before);
    }

    void rejectsEditOfConcurrentlyModifiedFile() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("f", "saved by an editor");
        RT_COMPARE_TEXT(getErrorCode(commitFiles({{.path = file, .bytes = "x", .expectedContent = "as it was read"}})),
                        "file.changed-meanwhile");
        RT_COMPARE_TEXT(directory.readFile("f"), "saved by an editor");
    }

    void appliesExactlyOneOfConcurrentEdits() {
        for (int iteration = 0; iteration < 20; ++iteration) {
            const TemporaryDirectory directory;
            const auto path = directory.writeFile("f", "old");
            std::latch start(2);
            const auto commitEdit = [&](const char* bytes) {
                start.arrive_and_wait();
                return getErrorCode(commitFiles({{.path = path, .bytes = bytes, .expectedContent = "old"}}));
            };
            std::future<std::string> first = std::async(std::launch::async, commitEdit, "first");
            const std::string secondCode = commitEdit("second");
            const std::set<std::string> expectedCodes{"ok", "file.changed-meanwhile"};
            QCOMPARE(std::set({first.get(), secondCode}), expectedCodes);
            const Snapshot expected{{"f", secondCode == "ok" ? "second" : "first"}, {"f.bak", "old"}};
            QCOMPARE(directory.takeSnapshot(), expected);
        }
    }

    void appliesExactlyOneOfConcurrentCreations() {
        for (int iteration = 0; iteration < 20; ++iteration) {
            const TemporaryDirectory directory;
            std::latch start(2);
            const auto commitCreation = [&](const char* bytes) {
                start.arrive_and_wait();
                return commitFiles({{directory.getPath("f"), bytes, Backup::Numbered, ""}}).has_value();
            };
            std::future<bool> isFirstApplied = std::async(std::launch::async, commitCreation, "first");
            const bool isSecondApplied = commitCreation("second");
            QCOMPARE(isFirstApplied.get(), !isSecondApplied);
            QCOMPARE(directory.takeSnapshot(), (Snapshot{{"f", isSecondApplied ? "second" : "first"}}));
        }
    }

    void replacesTwoHardLinksOfOneFile() {
        const TemporaryDirectory directory;
        fs::create_hard_link(directory.writeFile("a", "old"), directory.getPath("b"));
        unwrap(commitFiles({{directory.getPath("a"), "1"}, {directory.getPath("b"), "2"}}));
        RT_COMPARE_TEXT(directory.readFile("a") + directory.readFile("b"), "12");
    }

    void copiesPermissionsToBackup() {
        const TemporaryDirectory directory;
        const auto path = directory.writeFile("f", "private");
        fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
        const auto expected = fs::status(path).permissions();
        unwrap(commitFiles({{path, "new"}}));
        QCOMPARE(fs::status(path).permissions(), expected);
        QCOMPARE(fs::status(directory.getPath("f.bak")).permissions(), expected);
    }

    void removesFilesAndRelocatesBackups() {
        const TemporaryDirectory directory;
        const auto written = unwrap(commitFiles({{.path = directory.writeFile("a", "old"),
                                                  .isRemoval = true,
                                                  .backupBasePath = directory.getPath("backups/a")},
                                                 {.path = directory.getPath("missing"), .isRemoval = true}}));
        QCOMPARE(written.at(0).change, FileChange::Removed);
        QCOMPARE(written.at(1).change, FileChange::Unchanged);
        QCOMPARE(directory.takeSnapshot(), (Snapshot{{"backups", ""}, {"backups/a.bak", "old"}}));
    }

    void restoresRemovedFileWhenLaterRenameFails() {
        const TemporaryDirectory directory;
        const auto removed = directory.writeFile("removed", "kept");
        const auto second = directory.writeFile("second", "kept too");
        directory.writeFile("second.bak/entry", "");
        const auto before = directory.takeSnapshot();
        const auto result =
            commitFiles({{.path = removed, .backup = Backup::None, .isRemoval = true}, {second, "z", Backup::Single}});
        RT_COMPARE_TEXT(getErrorCode(result), "file.unwritable");
        QCOMPARE(directory.takeSnapshot(), before);
    }

    void rejectsReadOnlyFile() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("f", "kept");
        fs::permissions(file, fs::perms::owner_read);
        RT_COMPARE_TEXT(getErrorCode(commitFiles({{file, "x"}})), "file.unwritable");
    }

    void writesThroughSymlink() {
        const TemporaryDirectory directory;
        fs::create_symlink(directory.writeFile("real", "old"), directory.getPath("link"));
        unwrap(commitFiles({{directory.getPath("link"), "new"}}));
        QVERIFY(fs::is_symlink(directory.getPath("link")));
        RT_COMPARE_TEXT(directory.readFile("real"), "new");
    }

    void keepsTemporaryFilesOfOtherProcesses() {
        const TemporaryDirectory directory;
        directory.writeFile("f.rigtailor-part", "another RigTailor's");
        fs::last_write_time(directory.writeFile("f.part", "a browser's"),
                            fs::file_time_type::clock::now() - std::chrono::hours(1));
        auto expected = directory.takeSnapshot();
        expected["f"] = "new";
        unwrap(commitFiles({{directory.getPath("f"), "new"}}));
        QCOMPARE(directory.takeSnapshot(), expected);
    }

    void previewsWithoutWriting() {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("f", "old");
        const auto before = directory.takeSnapshot();
        const auto preview = unwrap(previewFiles({{file, "new"}, {directory.getPath("a/g"), "new"}}));
        QCOMPARE(preview.at(0).backup, directory.getPath("f.bak"));
        QCOMPARE(preview.at(1).change, FileChange::Created);
        QCOMPARE(directory.takeSnapshot(), before);
    }
};

RT_TEST_CLASS(FilePlanTest);

}  // namespace rigtailor::test

#include "FilePlanTest.moc"
