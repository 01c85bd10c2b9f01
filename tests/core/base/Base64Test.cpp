#include "core/base/Base64.h"

#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

class Base64Test : public QObject {
    Q_OBJECT
private slots:
    void skipsWhitespaceAndRejectsOtherCharacters() {
        RT_COMPARE_TEXT(decodeBase64("cmln\r\n cw==").value(), "rigs");
        QVERIFY(!decodeBase64("cml*").has_value());
    }

    void roundTripsAnyBytes() {
        QVERIFY(rc::check([](const std::string& bytes) {
            const std::string text = encodeBase64(bytes);
            RC_ASSERT(text == QByteArray::fromStdString(bytes).toBase64().toStdString());
            RC_ASSERT(decodeBase64(text).value() == bytes);
        }));
    }
};

RT_TEST_CLASS(Base64Test);

}  // namespace rigtailor::test

#include "Base64Test.moc"
