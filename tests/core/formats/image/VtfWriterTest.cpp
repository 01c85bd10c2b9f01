#include "core/formats/image/VtfWriter.h"

#include "core/formats/image/VtfPixels.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class VtfWriterTest : public QObject {
    Q_OBJECT

    /// Returns an image whose left half is black and right half is white.
    static image::Image createSplitImage(int width, int height, std::uint8_t alpha) {
        image::Image image{width, height};
        for (int pixel = 0; pixel < width * height; ++pixel) {
            const std::uint8_t gray = pixel % width < width / 2 ? 0 : 255;
            image.rgba.insert(image.rgba.end(), {gray, gray, gray, alpha});
        }
        return image;
    }

private slots:
    void writesThumbnailAndAscendingMipLevels() {
        const std::string bytes = image::encodeVtf(createSplitImage(64, 32, 255));
        const auto readField = [&](int offset, int size) {
            return image::readLittleEndian(bytes.substr(offset, size));
        };
        QVERIFY(readField(4, 4) == 7 && readField(8, 4) == 2 && readField(12, 4) == 80 && readField(20, 4) == 0);
        QVERIFY(readField(52, 4) == 13 && readField(56, 1) == 7 && readField(61, 1) == 16 && readField(62, 1) == 8);
        QCOMPARE(bytes.size(), size_t{80 + 64 + 8 + 8 + 8 + 16 + 64 + 256 + 1024});
        // A linear intensity of 0.5 is 188 in sRGB, not 128.
        RT_COMPARE_NEAR(image::unpackVtfPixels(13, 1, 1, std::string_view(bytes).substr(144)).rgba[0], 188, 4);
        QCOMPARE_EQ(unwrap(image::decodeImage(bytes)).rgba, createSplitImage(64, 32, 255).rgba);
    }

    void keepsAlphaAndResizesToPowerOfTwo() {
        const std::string bytes = image::encodeVtf(createSplitImage(100, 3, 77));
        QCOMPARE(image::readLittleEndian(bytes.substr(20, 4)), 0x2000U);
        const image::Image decoded = unwrap(image::decodeImage(bytes));
        QVERIFY(decoded.width == 128 && decoded.height == 4);
        QCOMPARE(decoded.rgba.back(), 77);
        QVERIFY(decoded.rgba.front() == 0 && decoded.rgba[decoded.rgba.size() - 2] == 255);
    }
};

RT_TEST_CLASS(VtfWriterTest);

}  // namespace rigtailor::test

#include "VtfWriterTest.moc"
