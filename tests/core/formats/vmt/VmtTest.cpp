#include "core/formats/vmt/Vmt.h"

#include "core/base/TextEncoding.h"
#include "tests/support/Test.h"

#include <set>

namespace rigtailor::test {
namespace {

const std::string coatVmt = R"(// A coat.
"VertexLitGeneric"
{
    "$BaseTexture" "console/coat" [$X360]
    "$BaseTexture" "models\coat\" [!$X360]
    $basetexture second
    $color2 "{255 51 0}"
    $color [.5 1 2] // Tint.
    Proxies { Sine { resultVar $alpha } }
    "<dx90" { $nocull 1 }
    $translucent 1
    vertexlitgeneric_dx9 { $translucent 0 }
})";

}  // namespace

class VmtTest : public QObject {
    Q_OBJECT
private slots:
    void evaluatesConditionalsForPc() {
        for (const auto& bytes : {coatVmt, encodeText(coatVmt, {TextEncoding::Units::Utf16LittleEndian, true})}) {
            const vmt::Vmt vmt = unwrap(vmt::parseVmt(bytes, "coat.vmt"));
            RT_COMPARE_TEXT(vmt.shader, "vertexlitgeneric");
            RT_COMPARE_TEXT(vmt.getString("$basetexture"), "models\\coat\\");
            QCOMPARE(*vmt.getColor("$color2"), Vector3f(1, 0.2F, 0));
            QCOMPARE(*vmt.getColor("$color"), Vector3f(0.5F, 1, 1));
            QVERIFY(!vmt.getColor("$basetexture"));
            QVERIFY(!vmt.isEnabled("$nocull") && !vmt.isEnabled("$translucent"));
            QCOMPARE(vmt.parameters.size(), 4U);
        }
    }

    void reportsErrorLineNumber() {
        QCOMPARE(vmt::parseVmt("a\r\n{\r\n$b \"c\r\n}", "a.vmt").error().location.line, 3);
        QCOMPARE(vmt::parseVmt("a\r{\r$b\r}", "a.vmt").error().location.line, 3);
        RT_COMPARE_TEXT(getErrorCode(vmt::parseVmt("", "a.vmt")), "vmt.syntax");
    }

    void rejectsTruncatedQuotedValue() {
        const std::set<std::string_view> validValues{"", "console/coat", "models\\coat\\"};
        size_t rejectedCount = 0;
        for (size_t length = 0; length < coatVmt.size(); ++length) {
            const Result<vmt::Vmt> vmt = vmt::parseVmt(coatVmt.substr(0, length), "coat.vmt");
            QVERIFY(!vmt || validValues.contains(vmt->getString("$basetexture")));
            rejectedCount += vmt ? 0 : 1;
        }
        QCOMPARE_GT(rejectedCount, coatVmt.size() / 2);
    }

    void keepsColorsInRangeWhenFuzzed() {
        for (size_t offset = 0; offset < coatVmt.size(); ++offset) {
            for (const char byte : std::string_view("{}[]\"-e9\n")) {
                const auto vmt = vmt::parseVmt(std::string(coatVmt).replace(offset, 1, 1, byte), "coat.vmt");
                const Vector3f color = vmt ? vmt->getColor("$color2").value_or(Vector3f(0, 0, 0)) : Vector3f(0, 0, 0);
                QVERIFY(color.minCoeff() >= 0 && color.maxCoeff() <= 1);
            }
        }
    }
};

RT_TEST_CLASS(VmtTest);

}  // namespace rigtailor::test

#include "VmtTest.moc"
