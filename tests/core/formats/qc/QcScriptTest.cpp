#include "core/formats/qc/QcScript.h"

#include "tests/support/Test.h"

#include <rapidcheck.h>

#include <format>

namespace rigtailor::test {
namespace {

struct QcParseResult {
    Diagnostics diagnostics;
    Result<qc::QcScript> script;

    /// Returns the tokens joined by "|" and the commands by spaces, or "code@line" on error.
    std::string toText() const {
        if (!script) {
            return std::format("{}@{}", script.error().code, script.error().location.line);
        }
        std::string joined;
        for (const qc::QcCommand& command : script->commands) {
            joined += (joined.empty() ? "" : " ") + command.name;
            for (const qc::QcToken& token : std::span(command.tokens).subspan(1)) {
                joined += "|" + token.text;
            }
        }
        return joined;
    }
};

/// Parses the in-memory files in `texts` (name, content). The first is the root QC.
QcParseResult readScript(const std::vector<std::pair<std::string, std::string>>& texts) {
    FileSource files;
    const fs::path directory = "/nowhere/model";
    for (const auto& [name, text] : texts) {
        files.addOverlay(directory / name, text);
    }
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    Result<qc::QcScript> script = qc::readQcScript(directory / texts.front().first, context);
    return {diagnostics, std::move(script)};
}

QcParseResult parseQcText(const std::string& text) {
    return readScript({{"a.qc", text}});
}

const std::string complexQc = "$definevariable n 2\n$definemacro m a \\\\\n$x $a$ { y }\n\n"
                              "$if n == 2\n$m \"q r\" // c\n$else\n$z\n$endif\n/* d */ $w $n$ \"e\\\"\n";

}  // namespace

class QcScriptTest : public QObject {
    Q_OBJECT
private slots:
    void parsesCommands_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QByteArray>("expected");
        const auto addRow = [](const char* name, const char* text, const char* expected) {
            QTest::newRow(name) << QByteArray(text) << QByteArray(expected);
        };
        addRow("case and quotes", "$A \"b c\" \"\" \"d\\\"{\n}", "$a|b c||d\\|{|}");
        addRow("comments", "// $x\n# $x\n; $x\n/* $x /*\n*/ $a b;c\n$d e//f", "$a|b $d|e//f");
        addRow("commands in braces", "$a {\n$b 1\n}\n$c", "$a|{|$b|1|} $c");
        addRow("brace on the next line", "$a b\n{\nc\n}", "$a|b|{|c|}");
        addRow("old Mac line ends", "// c\r$a 1\r$b 2\r", "$a|1 $b|2");
        addRow("duplicate variable", "$definevariable v 1\n$definevariable V 2\n$a $v$x$V$ \"$v$\"", "$a|1x1|$v$");
        addRow("redefined variable", "$definevariable v 1\n$redefinevariable v $v$2\n$a $v$", "$a|12");
        addRow("unknown variable", "$a $v$\n", "$a|$v$");
        addRow("macro", "$definemacro m p q \\\\\n$a $p$ \\\\\n$b x$q$\n$M 1 \"2 3\" tail", "$a|1 $b|x2 3|tail");
        addRow("macro mark in a comment", "$definemacro m \\\\\n// note \\\\\n$a 1\\\\\n$b\n$m", "$a|1 $b");
        addRow("macro in a macro", "$definemacro i p \\\\\n$a $p$\n$definemacro o p \\\\\n$i $p$x\n$o 1", "$a|1x");
        addRow("macro as options", "$definemacro m \\\\\nloop\n$a b $m", "$a|b|loop");
        addRow("eldef", "$definevariable v b\n$ifdef u\n$x\n$eldef v\n$y\n$else\n$z\n$endif", "$y");
        addRow("elif", "$definevariable v b\n$if v == a\n$x\n$ELIF v==B\n$y\n$else\n$z\n$endif", "$y");
        addRow("nested if", "$if 0\n$if 1\n$x\n$else\n$y\n$endif\n$else\n$z\n$endif", "$z");
        addRow("ifdef", "$definevariable v 0\n$ifdef v\n$x\n$endif\n$ifndef w\n$y\n$endif\n$if v\n$z\n$endif", "$x $y");
        addRow("logic", "$definevariable v 3\n$if !(v < 2) && (w || $v$ >= 3.0)\n$x\n$endif", "$x");
        addRow("skipped definitions", "$if 0\n$definevariable v 1\n$include no\n$endif\n$a $v$", "$a|$v$");
        addRow("empty", "// nothing\n", "qc.no-commands@0");
        addRow("open brace", "$a\n$b {\n$c\n", "qc.unbalanced-brace@2");
        addRow("unmatched brace", "$a\n}\n", "qc.unbalanced-brace@2");
        addRow("unclosed quote", "$a \"x\"\n$b \"y\n$c \"z\"\n", "qc.unclosed-quote@2");
        addRow("open if", "$a\n$if 1\n$b\n", "qc.unbalanced-condition@2");
        addRow("unmatched endif", "$a\n$endif\n", "qc.unbalanced-condition@2");
        addRow("bad condition", "$if a ==\n$endif", "qc.bad-condition@1");
        addRow("short macro call", "$definemacro m p \\\\\n$a\n$m\n$b", "qc.missing-argument@3");
        addRow("recursive macro", "$definemacro m \\\\\n$m\n\n$m", "qc.endless-macro@4");
        addRow("QuakeC", "$frame stand1 stand2\nvoid() army_stand =\n{\n};", "qc.quakec@0");
    }

    void parsesCommands() {
        QFETCH(const QByteArray, text);
        QFETCH(const QByteArray, expected);
        RT_COMPARE_TEXT(parseQcText(text.toStdString()).toText(), expected.toStdString());
    }

    void resolvesIncludesFromRootIgnoringCase() {
        const QcParseResult result = readScript({{"a.qc", "$a {\n$include \"PARTS\\B.qci\"\n}\n$include parts/c.qci"},
                                                 {"parts/b.qci", "x $include Parts\\C.QCI"},
                                                 {"parts/c.qci", "\n\n$c 1"}});
        RT_COMPARE_TEXT(result.toText(), "$a|{|x|$c|1|} $c|1");
        const SourceLocation location = result.script->getLocation(result.script->commands.back());
        QCOMPARE(location.file.filename(), fs::path("c.qci"));
        QCOMPARE(location.line, 3);
    }

    void rejectsIncludeCycle() {
        RT_COMPARE_TEXT(readScript({{"a.qc", "$include b.qci"}, {"b.qci", "\n$include B.qci"}}).toText(),
                        "qc.include-cycle@2");
    }

    void warnsOnceOfMissingIncludes() {
        const QcParseResult result = parseQcText("$a\n$include x.qci\n$include y.qci\n");
        QCOMPARE(result.diagnostics.size(), 1);
        QCOMPARE(result.diagnostics[0].location.line, 2);
        QVERIFY(contains(result.diagnostics[0].message, "'x.qci' and 'y.qci'"));
    }

    void skipsNonCommandText() {
        const QcParseResult result = parseQcText("$a 1\nmy note 2\n$b\n");
        RT_COMPARE_TEXT(result.toText(), "$a|1 $b");
        QCOMPARE(findByCode(result.diagnostics, "qc.stray-text")->location.line, 2);
    }

    void limitsExponentialExpansion() {
        std::string macros = "$definemacro m0 \\\\\n$a\n";
        std::string variables = "$definevariable v xx\n";
        for (int level = 1; level < 50; ++level) {
            macros += std::format("$definemacro m{0} \\\\\n$m{1} $m{1}\n", level, level - 1);
            variables += "$redefinevariable v $v$$v$\n";
        }
        RT_COMPARE_TEXT(getErrorCode(parseQcText(macros + "$m49").script), "input.limit");
        RT_COMPARE_TEXT(getErrorCode(parseQcText(variables).script), "input.limit");
    }

    void readsAllTextEncodings() {
        const std::string expected = parseQcText(complexQc).toText();
        RT_COMPARE_TEXT(expected, "$x|q r|{|y|} $w|2|e\\");
        using Units = TextEncoding::Units;
        const std::string crlfText = QByteArray::fromStdString(complexQc).replace("\n", "\r\n").toStdString();
        for (const Units units : {Units::Bytes, Units::Utf16LittleEndian, Units::Utf16BigEndian}) {
            RT_COMPARE_TEXT(parseQcText(encodeText(crlfText, {units, true})).toText(), expected);
        }
    }

    void keepsSpansInBoundsWhenFuzzed() {
        const auto hasValidSpans = [](const std::string& text) {
            const QcParseResult result = parseQcText(text);
            if (!result.script) {
                return !result.script.error().message.empty();
            }
            return std::ranges::all_of(result.script->commands, [&](const qc::QcCommand& command) {
                return std::ranges::all_of(command.tokens, [&](const qc::QcToken& token) {
                    return token.span.begin < token.span.end && token.span.end <= text.size() && token.line >= 1;
                });
            });
        };
        for (size_t length = 0; length <= complexQc.size(); ++length) {
            QVERIFY(hasValidSpans(complexQc.substr(0, length)));
        }
        QVERIFY(rc::check([&](const std::vector<std::uint8_t>& swapIndices) {
            std::string text(complexQc);
            for (size_t index = 0; index + 1 < swapIndices.size(); index += 2) {
                std::swap(text[swapIndices[index] % text.size()], text[swapIndices[index + 1] % text.size()]);
            }
            RC_ASSERT(hasValidSpans(text));
        }));
    }
};

RT_TEST_CLASS(QcScriptTest);

}  // namespace rigtailor::test

#include "QcScriptTest.moc"
