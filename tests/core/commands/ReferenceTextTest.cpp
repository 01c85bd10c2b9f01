#include "core/commands/ReferenceText.h"

#include "tests/support/Test.h"

#include <QFile>

namespace rigtailor::test {

using namespace commands;

class ReferenceTextTest : public QObject {
    Q_OBJECT
private slots:
    void documentsEveryCommand() {
        QFile page(RIGTAILOR_SOURCES "/docs/reference/commands.md");
        QVERIFY(page.open(QIODevice::ReadOnly | QIODevice::Text));
        QVERIFY2(page.readAll().toStdString() == formatMarkdownReference(getCommands()),
                 "Run: build/bin/rigtailor-cli commands --as markdown > docs/reference/commands.md");
    }

    void mapsEachOptionToOneKey() {
        std::map<std::string, std::string> keys;
        for (const Command& command : getCommands()) {
            for (const Schema& argument : command.arguments.children) {
                // Skip list arguments: a repeated --clip maps to the key `clips`.
                if (argument.syntax.starts_with("--") && argument.type != ValueType::Array) {
                    const std::string option = argument.syntax.substr(0, argument.syntax.find(' '));
                    RT_COMPARE_TEXT(argument.key, keys.try_emplace(option, argument.key).first->second);
                }
            }
        }
    }

    void escapesHelpInEachFormat() {
        const Schema size{.key = "size",
                          .help = ".5 or a\\b",
                          .type = ValueType::Enum,
                          .allowedValues = {"small", "medium"},
                          .syntax = "--size S|M"};
        const std::vector<Command> hatCommands{{"hat.fit", CommandKind::Job, "Fit a hat", "hat", {.children = {size}}}};
        QVERIFY(contains(formatMarkdownReference(hatCommands), R"(| `size`, `--size S\|M` |)"));
        QVERIFY(contains(formatManualPage(hatCommands), "\n\\&.5 or a\\\\b: one of small, medium.\n"));
        QVERIFY(contains(formatBashCompletion(hatCommands), "[[ $previous == --size ]] && values='small medium'"));
    }
};

RT_TEST_CLASS(ReferenceTextTest);

}  // namespace rigtailor::test

#include "ReferenceTextTest.moc"
