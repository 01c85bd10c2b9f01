#include "core/source/port/PortUpdate.h"

#include "core/base/FileSource.h"
#include "core/source/port/PortManifest.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class PortUpdateTest : public QObject {
    Q_OBJECT

    struct Fixture : TemporaryDirectory {
        using Contents = std::map<std::string, std::string>;

        source::PortUpdate planUpdate(const Contents& contents, bool isForced = false) {
            FilePlan files;
            for (const auto& [name, bytes] : contents) {
                files.push_back({getPath("out/" + name), bytes});
            }
            diagnostics.clear();
            return unwrap(source::planPortUpdate(
                files, {getPath("out/hero_manifest.json"), {getPath("out/input.smd")}, isForced}, diagnostics));
        }

        void commitUpdate(const Contents& contents, bool isForced = false) {
            unwrap(commitFiles(planUpdate(contents, isForced).files));
        }

        bool hasFile(const std::string& name) const { return fs::exists(getPath(name)); }

        Diagnostics diagnostics;
    };

private slots:
    void computesTheFnv1aHash() { RT_COMPARE_TEXT(source::computeContentHash("foobar"), "85944171f73967e8"); }

    void readsVersionOneManifest() {
        Fixture fixture;
        fixture.writeFile("out/hero_manifest.json",
                          unwrap(FileSource().read(RIGTAILOR_FIXTURES "/version-1.port-manifest.json")));
        fixture.writeFile("out/materials/skin.vmt", "foobar");
        fixture.commitUpdate({{"materials/skin.vmt", "new"}});
        QVERIFY(fixture.diagnostics.empty());
        RT_COMPARE_TEXT(fixture.readFile("out/materials/skin.vmt"), "new");
    }

    void keepsEditedFilesUntilForced() {
        Fixture fixture;
        fixture.commitUpdate({{"hero.qc", "1"}, {"materials/a.vmt", "1"}, {"materials/a.vtf", "1"}});
        fixture.writeFile("out/hero.qc", "edited qc");
        fixture.writeFile("out/materials/a.vmt", "edited vmt");
        fixture.commitUpdate({{"hero.qc", "1"}, {"materials/a.vmt", "2"}, {"materials/a.vtf", "2"}});
        QCOMPARE(fixture.diagnostics.at(0).severity, Severity::Warning);
        QVERIFY(contains(fixture.diagnostics.at(0).message, "hero.qc and materials/a.vmt"));
        RT_COMPARE_TEXT(fixture.readFile("out/materials/a.vtf"), "2");

        const Fixture::Contents third{{"hero.qc", "3"}, {"materials/a.vmt", "3"}, {"materials/a.vtf", "3"}};
        for (int repetition = 0; repetition < 2; ++repetition) {
            fixture.commitUpdate(third);
            RT_COMPARE_TEXT(fixture.diagnostics.at(0).code, "port.user-edited");
            QCOMPARE(fixture.diagnostics.at(0).severity, Severity::Error);
            RT_COMPARE_TEXT(fixture.readFile("out/hero.qc"), "edited qc");
        }
        fixture.commitUpdate(third, true);
        QVERIFY(fixture.diagnostics.empty());
        RT_COMPARE_TEXT(fixture.readFile("out/materials/a.vmt"), "3");
        RT_COMPARE_TEXT(fixture.readFile("out/hero.qc.bak"), "edited qc");
        RT_COMPARE_TEXT(fixture.readFile("out/backups/materials/a.vmt.bak"), "edited vmt");
        QVERIFY(!fixture.hasFile("out/materials/a.vmt.bak") && !fixture.hasFile("out/materials/a.vtf.bak"));
    }

    void keepsObsoleteSmdThatSiblingQcUses() {
        Fixture fixture;
        fixture.commitUpdate({{"anims/used.smd", "1"}, {"anims/obsolete.smd", "1"}});
        fixture.writeFile("variant/variant.qc", "$sequence idle ../out/anims/used.smd\n");
        fixture.commitUpdate({{"hero.qc", "1"}});
        QVERIFY(fixture.hasFile("out/anims/used.smd"));
        QVERIFY(!fixture.hasFile("out/anims/obsolete.smd"));
    }

    void removesOnlyUneditedAndUnreferencedFiles() {
        Fixture fixture;
        fixture.commitUpdate({{"hero.qc", "$body hero_2.smd"},
                              {"hero_2.smd", "coat"},
                              {"materials/coat.vmt", "wool"},
                              {"materials/wool.vtf", "1"},
                              {"materials/old.vmt", "1"},
                              {"materials/edited.vmt", "1"}});
        fixture.writeFile("out/hero.qc", "$body hero_2.smd // edited");
        fixture.writeFile("out/materials/edited.vmt", "2");
        fixture.commitUpdate({{"hero.qc", "new"}});
        QVERIFY(!fixture.hasFile("out/materials/old.vmt"));
        QVERIFY(fixture.hasFile("out/hero_2.smd") && fixture.hasFile("out/materials/wool.vtf"));
        RT_COMPARE_TEXT(fixture.readFile("out/materials/edited.vmt"), "2");
        fixture.commitUpdate({{"hero.qc", "new"}}, true);
        QVERIFY(!fixture.hasFile("out/hero_2.smd") && !fixture.hasFile("out/materials/wool.vtf"));
        QVERIFY(!fixture.hasFile("out/materials/edited.vmt"));
        RT_COMPARE_TEXT(fixture.readFile("out/backups/materials/edited.vmt.bak"), "2");
    }

    void keepsEveryFileWithoutAValidManifest() {
        for (const bool hasManifest : {false, true}) {
            Fixture fixture;
            if (hasManifest) {
                fixture.writeFile("out/hero_manifest.json", "[1]");
            }
            fixture.writeFile("out/hero.qc", "old");
            fixture.writeFile("out/hero.smd", "same");
            fixture.commitUpdate({{"hero.qc", "new"}, {"hero.smd", "same"}});
            QCOMPARE(findByCode(fixture.diagnostics, "port.bad-manifest") != nullptr, hasManifest);
            fixture.commitUpdate({{"hero.qc", "new"}, {"hero.smd", "newer"}});
            RT_COMPARE_TEXT(fixture.readFile("out/hero.qc"), "old");
            RT_COMPARE_TEXT(fixture.readFile("out/hero.smd"), "newer");
        }
    }

    void keepsExternalFilesAndInputsInManifest() {
        Fixture fixture;
        const fs::path outside = fixture.writeFile("other/file.txt", "data");
        for (const char* name : {"out/input.smd", "out/notes.doc", "out/obsolete.smd"}) {
            fixture.writeFile(name, "data");
        }
        fs::create_symlink(outside, fixture.getPath("out/link.txt"));
        fs::create_directory_symlink(outside.parent_path(), fixture.getPath("out/linked"));
        source::PortManifest manifest{{outside.generic_string(), source::computeContentHash("data")}};
        for (const char* name :
             {"../other/file.txt", "link.txt", "linked/file.txt", "input.smd", "notes.doc", "obsolete.smd"}) {
            manifest[name] = source::computeContentHash("data");
        }
        fixture.writeFile("out/hero_manifest.json", source::serializePortManifest(manifest));
        const FilePlan plan = fixture.planUpdate({}, true).files;
        QCOMPARE(std::ranges::count(plan, true, &PlannedFile::isRemoval), 1);
        QCOMPARE_EQ(plan.front().path, fixture.getPath("out/obsolete.smd"));
    }

    void detectsAnEditBetweenPlanAndCommit() {
        for (const char* name : {"out/hero.qc", "out/old.smd", "out/new.smd"}) {
            Fixture fixture;
            fixture.commitUpdate({{"hero.qc", "1"}, {"old.smd", "1"}});
            const FilePlan plan = fixture.planUpdate({{"hero.qc", "2"}, {"new.smd", "2"}}).files;
            fixture.writeFile(name, "edited");
            RT_COMPARE_TEXT(getErrorCode(commitFiles(plan)), "file.changed-meanwhile");
            RT_COMPARE_TEXT(fixture.readFile(name), "edited");
        }
    }
};

RT_TEST_CLASS(PortUpdateTest);

}  // namespace rigtailor::test

#include "PortUpdateTest.moc"
