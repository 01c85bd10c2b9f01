#include "core/base/Text.h"

#include "core/base/Numbers.h"
#include "core/base/PortableNames.h"
#include "core/base/TextEncoding.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

using namespace std::string_literals;

class TextTest : public QObject {
    Q_OBJECT
private slots:
    void parsesOnlyCompleteFiniteNumbers() {
        QCOMPARE(parseNumber("+1.5E-01"), 0.15);
        QCOMPARE(parseNumber("-.5"), -0.5);
        for (const char* text : {"", "1,5", "nan", "inf", "1e999", "1.5x", "+-1", " 1"}) {
            QVERIFY2(!parseNumber(text), text);
        }
    }

    void writesNoNegativeZero() {
        RT_COMPARE_TEXT(formatFixed(-1e-9), "0.000000");
        RT_COMPARE_TEXT(formatFixed(-0.5, 2), "-0.50");
        RT_COMPARE_TEXT(formatShortest(0.00001), "0.00001");
    }

    void replacesBytesThatAreNotUtf8() {
        RT_COMPARE_TEXT(toValidUtf8("a\x95\x5C\xE8\xA1\xA8"), "a\xEF\xBF\xBD\\\xE8\xA1\xA8");
        QVERIFY(rc::check([](const std::string& bytes) { RC_ASSERT(isValidUtf8(toValidUtf8(bytes))); }));
    }

    void decodesUtf8AndUtf16() {
        for (const std::string& bytes : {"ab\xE8\xA1\xA8"s, "\xEF\xBB\xBF\x61\x62\xE8\xA1\xA8"s,
                                         "\xFF\xFE\x61\0b\0\x68\x88"s, "\xFE\xFF\0a\0b\x88\x68"s}) {
            RT_COMPARE_TEXT(decodeText(bytes).text, "ab\xE8\xA1\xA8");
        }
        RT_COMPARE_TEXT(decodeText("\xEF\xBB\xBF\xEF\xBB\xBFversion 1").text, "version 1");
    }

    void readsAndWritesUtf32() {
        for (const std::string& bytes : {"\xFF\xFE\0\0a\0\0\0\x01\xF6\x01\0"s, "\0\0\xFE\xFF\0\0\0a\0\x01\xF6\x01"s}) {
            const DecodedText decoded = decodeText(bytes);
            RT_COMPARE_TEXT(decoded.text, "a\xF0\x9F\x98\x81");
            QCOMPARE_EQ(encodeText(decoded.text, decoded.encoding), bytes);
        }
        RT_COMPARE_TEXT(decodeText("\xFF\xFE\0\0a\0\0\0\n"s).text, "a");
    }

    void roundTripsArbitraryUtf16() {
        QVERIFY(rc::check([](const std::vector<std::uint16_t>& units, bool bigEndian) {
            std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
            for (const std::uint16_t unit : units) {
                bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
            }
            bytes += "  ";  // An incomplete last character would be dropped.
            RC_PRE(!bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4)));
            const DecodedText decoded = decodeText(bytes);
            RC_ASSERT(encodeText(decoded.text, decoded.encoding) == bytes);
        }));
    }

    void rejectsUndecodableWideText() {
        using enum TextEncoding::Units;
        for (const auto units : {Utf16LittleEndian, Utf16BigEndian, Utf32LittleEndian, Utf32BigEndian}) {
            RT_COMPARE_TEXT(getErrorCode(decodeTextChecked(encodeText("ab", {units, false}), {})),
                            "text.no-byte-order-mark");
            const std::string longText(100'000, 'a');
            RT_COMPARE_TEXT(unwrap(decodeTextChecked(encodeText(longText, {units, true}), {})).text, longText);
        }
        RT_COMPARE_TEXT(getErrorCode(decodeTextChecked("\xFE\xFF\xDC\x01  ", {})), "text.invalid-encoding");
    }

    void detectsWindowsDeviceNames() {
        QVERIFY(isDeviceName("NUL") && isDeviceName("com1") && isDeviceName("Lpt9"));
        QVERIFY(!isDeviceName("come") && !isDeviceName("com10") && !isDeviceName("null"));
    }

    void suggestsTheNearestNames() {
        const std::vector<std::string> names{"Spine", "mixamorig:LeftHand", "LeftFoot"};
        RT_COMPARE_TEXT(findNearestNames("lefthand", names).front(), "mixamorig:LeftHand");
        RT_COMPARE_TEXT(findNearestNames("spien", names).front(), "Spine");
        RT_COMPARE_TEXT(formatList(names, 2), "Spine, mixamorig:LeftHand and 1 more");
    }
};

RT_TEST_CLASS(TextTest);

}  // namespace rigtailor::test

#include "TextTest.moc"
