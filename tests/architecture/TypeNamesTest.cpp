#include "tests/support/Test.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace rigtailor::test {
namespace {

/// Returns the qualified names of the namespace-scope types that `header` defines. Relies on their being unindented.
QStringList findDefinedTypes(const QString& header) {
    static const QRegularExpression pattern(
        "^namespace ([\\w: ]+) \\{$|^(\\}  // namespace)|"
        "^(?:struct|class|union|enum class|enum struct|enum) (?:\\[\\[\\w+\\]\\] )?(\\w+)(?: final)?\\s+[:{]",
        QRegularExpression::MultilineOption);
    QStringList namespaces;
    QStringList types;
    for (auto matches = pattern.globalMatch(header); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        if (match.hasCaptured(1)) {
            namespaces << match.captured(1);
        } else if (match.hasCaptured(3)) {
            types << (namespaces + QStringList{match.captured(3)}).join("::");
        } else if (!namespaces.isEmpty()) {
            namespaces.removeLast();
        }
    }
    return types;
}

}  // namespace

/// Detects ODR violations between the directories of one library: the linker silently merges the inline members of two
/// types with the same name.
class TypeNamesTest : public QObject {
    Q_OBJECT
private slots:
    void findsOnlyTypeDefinitions() {
        const QString header =
            "class Declared;\nnamespace a {\nnamespace b::c {\nenum class Kind : int { One };\n}  // namespace b::c\n"
            "template <class T>\nclass [[nodiscard]] Box final : public Base {\n    struct Inner {};\n};\n"
            "template <>\nstruct Box<int> {};\nstruct Plain {};\n}  // namespace a\n";
        QCOMPARE(findDefinedTypes(header), QStringList({"a::b::c::Kind", "a::Box", "a::Plain"}));
    }

    void findsNoDuplicateTypeNames() {
        const QDir root(RIGTAILOR_SOURCES);
        QMap<QString, QString> headerByType;
        QStringList duplicates;
        for (const char* topDirectory : {"core", "ui", "app"}) {
            for (QDirIterator files(root.filePath(topDirectory), {"*.h"}, QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                QFile file(files.next());
                QVERIFY(file.open(QIODevice::ReadOnly | QIODevice::Text));
                const QString name = root.relativeFilePath(file.fileName());
                for (const QString& type : findDefinedTypes(file.readAll())) {
                    if (headerByType.contains(type)) {
                        duplicates << QString("%1 is in %2 and %3").arg(type, headerByType[type], name);
                    }
                    headerByType[type] = name;
                }
            }
        }
        QVERIFY(headerByType.contains("rigtailor::inline model::Model"));
        QVERIFY2(duplicates.isEmpty(), qPrintable(duplicates.join('\n')));
    }
};

RT_TEST_CLASS(TypeNamesTest);

}  // namespace rigtailor::test

#include "TypeNamesTest.moc"
