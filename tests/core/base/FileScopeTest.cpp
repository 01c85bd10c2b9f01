#include "core/base/FileScope.h"

#include "core/base/Paths.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class FileScopeTest : public QObject {
    Q_OBJECT

    /// A model at home/pack/hero/hero.gltf.
    struct Fixture {
        fs::path writeFile(const std::string& relativePath) const {
            return toAbsolutePath(directory.writeFile("home/pack/hero/" + relativePath, "data"));
        }

        std::optional<fs::path> locateTexture(const std::string& reference) {
            FileScope scope(model, files);
            return scope.locateTexture(scope.listCandidates(reference), diagnostics);
        }

        TemporaryDirectory directory;
        fs::path model = writeFile("hero.gltf");
        FileSource files;
        Diagnostics diagnostics;
    };

private slots:
    void rejectsFilesOutsideTheModelDirectory() {
        Fixture fixture;
        const FileScope scope(fixture.model, fixture.files);
        const fs::path inside = fixture.writeFile("data/inside.bin");
        QCOMPARE_EQ(unwrap(scope.locateFile("data\\..\\data\\inside.bin")), inside);
        QVERIFY(!unwrap(scope.locateFile("missing.bin")));
        for (const char* reference : {"../data.bin", "../hero2/data.bin", "../textures/data.bin"}) {
            fixture.writeFile(reference);
            RT_COMPARE_TEXT(getErrorCode(scope.locateFile(reference)), "file.outside-directory");
        }
    }

    void usesFileNameOfExternalAbsolutePath() {
        Fixture fixture;
        const std::string reference = formatPath(fixture.writeFile("../data.bin"));
        const FileScope scope(fixture.model, fixture.files);
        RT_COMPARE_TEXT(getErrorCode(scope.locateFile(reference)), "file.outside-directory");
        const fs::path local = fixture.writeFile("data.bin");
        QCOMPARE_EQ(unwrap(scope.locateFile(reference)), local);
        QVERIFY(scope.listCandidates("\\\\server\\share\\data.bin") == std::vector{local});
    }

    void resolvesSymbolicLinks() {
        Fixture fixture;
        const fs::path photo = fixture.writeFile("../../photos/skin.png");
        fs::create_symlink(photo, fixture.directory.getPath("home/pack/hero/link.png"));
        fs::create_directory_symlink(photo.parent_path(), fixture.directory.getPath("home/pack/textures"));
        RT_COMPARE_TEXT(getErrorCode(FileScope(fixture.model, fixture.files).locateFile("link.png")),
                        "file.outside-directory");
        QVERIFY(!fixture.locateTexture("link.png"));
        QVERIFY(!fixture.locateTexture("../textures/skin.png"));
        QVERIFY(fs::equivalent(fixture.diagnostics.at(0).location.file, photo));
    }

    void resolvesParentReferencesFromTheTargetOfALinkedDirectory() {
        Fixture fixture;
        const fs::path texture = fixture.writeFile("../textures/skin.png");
        fs::create_directory_symlink(fixture.model.parent_path(), fixture.directory.getPath("alias"));
        fixture.model = fixture.directory.getPath("alias/hero.gltf");
        QVERIFY(fs::equivalent(fixture.locateTexture("../textures/skin.png").value(), texture));
    }

    void allowsTexturesInConventionalAndGrantedDirectories() {
        Fixture fixture;
        for (const char* reference : {"sub/a.png", "../Textures/a.png", "../../maps/body/a.png"}) {
            const fs::path file = fixture.writeFile(reference);
            QVERIFY2(fixture.locateTexture(reference) == file, reference);
        }
        QVERIFY(fixture.diagnostics.empty());
        for (const char* reference : {"../a.png", "../../../tex/a.png", "../textures2/a.png", "../other/tex/a.png"}) {
            const fs::path file = fixture.writeFile(reference);
            fixture.diagnostics.clear();
            fixture.files.setTextureDirectories({});
            QVERIFY2(!fixture.locateTexture(reference), reference);
            RT_COMPARE_TEXT(fixture.diagnostics.at(0).code, "texture.outside-directory");
            fixture.files.setTextureDirectories({file.parent_path()});
            QVERIFY2(fixture.locateTexture(reference) == file, reference);
        }
    }
};

RT_TEST_CLASS(FileScopeTest);

}  // namespace rigtailor::test

#include "FileScopeTest.moc"
