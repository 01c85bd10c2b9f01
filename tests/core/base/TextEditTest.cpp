#include "core/base/TextEdit.h"

#include "tests/support/Test.h"

namespace rigtailor::test {

class TextEditTest : public QObject {
    Q_OBJECT
private slots:
    void appliesEditsInAnyOrder() {
        RT_COMPARE_TEXT(applyEdits("abcdef", {{4, 6, "X"}, {1, 1, "1"}, {1, 1, "2"}, {1, 2, ""}}), "a12cdX");
    }

    void formatsDistantChangesAsSeparateHunks() {
        const std::string text = "a\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng\r\nh\r\ni\r\nj\r\nk\r\n";
        RT_COMPARE_TEXT(formatUnifiedDiff("f", text, {{3, 3, "new\r\n"}, {30, 31, "K"}}),
                        "--- f\n+++ f\n@@ -1,4 +1,5 @@\n a\n+new\n b\n c\n d\n@@ -8,4 +9,4 @@\n h\n i\n j\n-k\n+K\n");
    }

    void computesLineEdits() {
        const std::string before = "one\ntwo\n\nthree\nfour";
        const std::string after = "zero\none\n\n2\nthree\nfour\n";
        RT_COMPARE_TEXT(applyEdits(before, computeLineEdits(before, after)), after);
        QCOMPARE(computeLineEdits(before, after).size(), 3);
    }

    void omitsUnchangedLinesFromChanges() {
        RT_COMPARE_TEXT(formatUnifiedDiff("f", "a\nb\nc\n", {{0, 6, "a\nB\nc\n"}}),
                        "--- f\n+++ f\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n");
        RT_COMPARE_TEXT(formatUnifiedDiff("f", "a\n", {{0, 1, "a"}}), "");
    }
};

RT_TEST_CLASS(TextEditTest);

}  // namespace rigtailor::test

#include "TextEditTest.moc"
