#include "tests/support/Test.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace rigtailor::test {
namespace {

/// Returns the source directories in dependency order. Each may include itself and the preceding ones.
const QStringList& getLayers() {
    static const QStringList directories =
        QString(
            "core/base core/math core/model core/animation core/formats core/humanoid core/editing core/pose "
            "core/retarget core/source core/spline core/garment core/builtin core/assets core/project core/operations "
            "ui/render ui/viewport ui/session ui/widgets ui/workspaces ui/shell core/commands app/live app/cli app/gui")
            .split(' ');
    return directories;
}

/// Returns the path prefixes of the files that may include the third-party `header`.
QStringList getAllowedDirectories(const QString& header) {
    if (header.startsWith("QJson")) {
        return {"app/live/"};
    }
    if (header.startsWith('Q')) {
        return {"ui/", "app/live/", "app/gui/"};
    }
    if (header.startsWith("assimp/")) {
        return {"core/formats/assimp/worker/"};
    }
    if (header == "meshoptimizer.h") {
        return {"core/formats/gltf/", "core/source/port/"};
    }
    return {header.startsWith("draco/") ? "core/formats/gltf/" : ""};
}

bool canInclude(const QString& file, const QString& header, bool isProjectHeader) {
    if (!isProjectHeader) {
        // The full JSON header is slow to compile, and in the GUI only the generic form handles serialized values.
        const bool isForbiddenJson = header == "nlohmann/json.hpp" && (file.endsWith(".h") || file.startsWith("ui/")) &&
                                     !file.endsWith("/SchemaTable.h") && !file.startsWith("ui/widgets/form/");
        return !isForbiddenJson && std::ranges::any_of(getAllowedDirectories(header), [&](const QString& directory) {
            return file.startsWith(directory);
        });
    }
    if (file.startsWith("core/") && header.startsWith("ui/")) {
        return false;
    }
    const qsizetype layerIndex = getLayers().indexOf(header.section('/', 0, 1));
    return header.endsWith(".moc") || (layerIndex >= 0 && layerIndex <= getLayers().indexOf(file.section('/', 0, 1)));
}

}  // namespace

class IncludesTest : public QObject {
    Q_OBJECT
private slots:
    void respectsLayerOrder() {
        const QDir root(RIGTAILOR_SOURCES);
        const QRegularExpression include("^#include ([<\"])([^>\"]+)", QRegularExpression::MultilineOption);
        QStringList violations;
        int includeCount = 0;
        for (const char* topDirectory : {"core", "ui", "app"}) {
            for (QDirIterator files(root.filePath(topDirectory), {"*.h", "*.cpp"}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                QFile file(files.next());
                QVERIFY(file.open(QIODevice::ReadOnly));
                const QString name = root.relativeFilePath(file.fileName());
                for (auto matches = include.globalMatch(file.readAll()); matches.hasNext(); ++includeCount) {
                    if (const auto match = matches.next();
                        !canInclude(name, match.captured(2), match.captured(1) == "\"")) {
                        violations << name + " includes " + match.captured(2);
                    }
                }
            }
        }
        QCOMPARE_GT(includeCount, 0);
        QVERIFY2(violations.isEmpty(), qPrintable(violations.join('\n')));
    }
};

RT_TEST_CLASS(IncludesTest);

}  // namespace rigtailor::test

#include "IncludesTest.moc"
