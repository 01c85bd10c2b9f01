#include "core/formats/keyvalues/KeyValues.h"
#include "core/formats/phy/PhyReader.h"
#include "tests/mock_compiler/PhyBuilder.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

class GameFormatsTest : public QObject {
    Q_OBJECT

    static std::string buildTwoSolids() { return buildPhy(std::array<std::string, 2>{"hip", "knee"}, 5); }

private slots:
    void parsesKeyValues() {
        const auto root = unwrap(keyvalues::parseKeyValues(
            "// Comment\r\n\"Info\"\r\n{\r\n Game a/* // Comment\r\n game \"C:\\b c\\\"\r\n x 1 [$X360]\r\n x 2 "
            "[!$X360]\r\n color [1 0 0]\r\n block [$OSX] { y 1 }\r\n",
            {}));
        const keyvalues::KeyValue& info = root.getChild("INFO");
        QCOMPARE(info.children.size(), 4U);
        RT_COMPARE_TEXT(info.getChild("game").value, "a/*");
        RT_COMPARE_TEXT(info.children[1].value, "C:\\b c\\");
        QCOMPARE(info.children[1].line, 5);
        RT_COMPARE_TEXT(info.getChild("x").value, "2");
        RT_COMPARE_TEXT(info.getChild("color").value, "[1 0 0]");
        QVERIFY(!info.getChild("block").isBlock);
    }

    void roundTripsEscapedValues() {
        QVERIFY(rc::check([](std::string value) {
            std::erase(value, '\0');
            std::string text = "key \"";
            for (const char byte : value) {
                text.append(byte == '"' || byte == '\\' ? 1 : 0, '\\').push_back(byte);
            }
            const auto root = unwrap(keyvalues::parseKeyValues(text + '"', {}, keyvalues::Escapes::Interpreted));
            RC_ASSERT(root.getChild("key").value == value);
        }));
    }

    void reportsKeyValuesErrorsWithTheirLine() {
        for (const char* text : {"a {\n b \"c\n", "a {\n b }", "a b\n{ }", "a\n[1 2"}) {
            const auto result = keyvalues::parseKeyValues(text, "a.txt");
            RT_COMPARE_TEXT(getErrorCode(result), "keyvalues.syntax");
            QCOMPARE(result.error().location.line, 2);
        }
    }

    void limitsKeyValues() {
        for (const auto& [piece, limit] : {std::pair("a{", keyvalues::nestingLimit), {"a b ", keyvalues::keyLimit}}) {
            const std::string text = QString(piece).repeated(static_cast<int>(limit.maximum) + 1).toStdString();
            RT_COMPARE_TEXT(getErrorCode(keyvalues::parseKeyValues(text, {})), "input.limit");
        }
    }

    void readsSolidsAndJoints() {
        const phy::PhyFile file = unwrap(phy::parsePhy(buildTwoSolids(), {}));
        QCOMPARE(file.checksum, 5);
        QCOMPARE(file.solids.size(), 2U);
        const phy::PhySolid& knee = file.solids[1];
        RT_COMPARE_TEXT(knee.name, "knee");
        QCOMPARE(knee.mass, 2.5);
        QCOMPARE(knee.hulls.size(), 2U);
        QCOMPARE(knee.hulls[0].indices, (std::vector<std::uint32_t>{0, 1, 2}));
        QVERIFY(knee.hulls[0].positions[1].isApprox(Vector3f(0, 2, 0)));
        QVERIFY(knee.hulls[1].positions[0].isApprox(Vector3f(0, 0, 3)));
        QCOMPARE(file.joints.size(), 1U);
        QCOMPARE(file.joints[0].childSolid, 1U);
        QCOMPARE(file.joints[0].minDegrees.x(), -10.0);
        QCOMPARE(file.joints[0].maxDegrees.x(), 20.0);
    }

    void rejectsMalformedPhy() {
        const auto getCodeAfterEdit = [](size_t offset, std::int32_t value) {
            return getErrorCode(
                phy::parsePhy(buildTwoSolids().replace(offset, 4, reinterpret_cast<char*>(&value), 4), {}));
        };
        constexpr size_t secondLeaf = 20 + 28 + 48 + 56;
        RT_COMPARE_TEXT(getCodeAfterEdit(8, 3), "phy.malformed");
        RT_COMPARE_TEXT(getCodeAfterEdit(8, 1'000'000), "input.limit");
        RT_COMPARE_TEXT(getCodeAfterEdit(secondLeaf, -56), "phy.malformed");  // A cycle.
        RT_COMPARE_TEXT(getErrorCode(phy::parsePhy(buildTwoSolids().substr(0, 400), {})), "phy.malformed");
    }

    void returnsValidIndicesForCorruptPhy() {
        QVERIFY(rc::check([](const std::map<std::uint16_t, char>& edits) {
            std::string bytes = buildTwoSolids();
            for (const auto& [offset, byte] : edits | std::views::take(3)) {
                bytes[offset % bytes.size()] = byte;
            }
            const phy::PhyFile file = phy::parsePhy(bytes, {}).value_or(phy::PhyFile());
            for (const phy::PhyJoint& joint : file.joints) {
                RC_ASSERT(std::max(joint.parentSolid, joint.childSolid) < file.solids.size());
            }
            for (const phy::PhyHull& hull :
                 file.solids | std::views::transform(&phy::PhySolid::hulls) | std::views::join) {
                RC_ASSERT(hull.indices.empty() || std::ranges::max(hull.indices) < hull.positions.size());
            }
        }));
    }
};

RT_TEST_CLASS(GameFormatsTest);

}  // namespace rigtailor::test

#include "GameFormatsTest.moc"
