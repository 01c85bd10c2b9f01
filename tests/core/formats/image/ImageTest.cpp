#include "core/formats/image/Image.h"

#include "tests/core/formats/image/ImageSamples.h"
#include "tests/support/Test.h"

#include <QBuffer>
#include <QImage>

#include <random>

namespace rigtailor::test {
namespace {

using namespace image;

using namespace std::string_literals;
using Bytes = std::vector<std::uint8_t>;

/// Returns a VTF file with a thumbnail followed by `levels`, the pixels of all mip levels from smallest to largest.
std::string createVtf(char minor, char format, char side, char levelCount, const std::string& levels) {
    std::string header(minor >= 3 ? 96 : minor == 2 ? 80 : 64, '\0');
    header.replace(0, 5, "VTF\0\7"s);
    header[8] = minor;
    header[12] = static_cast<char>(header.size());
    header[16] = header[18] = side;
    header[24] = 1;
    header[52] = format;
    header[56] = levelCount;
    header[57] = 13;
    header[61] = header[62] = 4;
    if (minor >= 3) {
        header[68] = 2;
        header.replace(80, 16, "\1\0\0\0\x60\0\0\0\x30\0\0\0\x68\0\0\0"s);
    }
    return header + std::string(8, 'T') + levels;
}

std::string encodeWithQt(const char* format) {
    QImage image(20, 12, QImage::Format_RGB32);
    image.fill(qRgb(200, 100, 50));
    QBuffer buffer;
    image.save(&buffer, format, 95);
    return buffer.data().toStdString();
}

const std::string bottomUpTga = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x18\0\1\2\3\4\5\6"s;

Bytes decodePixels(const std::string& file, size_t count) {
    Bytes rgba = unwrap(decodeImage(file)).rgba;
    rgba.resize(4 * count);
    return rgba;
}

const std::string redToBlueBlock = "\x00\xF8\x1F\x00\xE4\0\0\0"s;

std::vector<std::string> createImageSamples() {
    const auto createDxt1 = [](char minor) { return createVtf(minor, 13, 4, 1, redToBlueBlock); };
    return {encodeWithQt("PNG"), encodeWithQt("JPEG"), encodeWithQt("BMP"), bottomUpTga, createDxt1(1),
            createDxt1(5),       createWebp(),         createTiff(2),       planarPsd,   createPackedPsd(-1)};
}

}  // namespace

class ImageTest : public QObject {
    Q_OBJECT
private slots:
    void roundTripsPng() {
        const Image image{2, 1, {1, 2, 3, 4, 250, 251, 252, 0}};
        const std::string png = encodePng(image);
        QCOMPARE(unwrap(decodeImage(png)).rgba, image.rgba);
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(png)).pixel(0, 0), qRgba(1, 2, 3, 4));
    }

    void readsCommonFormats() {
        for (const char* format : {"PNG", "JPEG", "BMP"}) {
            const Image image = unwrap(decodeImage(encodeWithQt(format)));
            QCOMPARE(image.width, 20);
            QCOMPARE(image.height, 12);
            RT_COMPARE_NEAR(image.rgba[0], 200, 2);
            RT_COMPARE_NEAR(image.rgba[2], 50, 2);
        }
        QCOMPARE(decodePixels(bottomUpTga, 2), (Bytes{6, 5, 4, 255, 3, 2, 1, 255}));
    }

    void readsWebpTiffAndPsd() {
        QVERIFY(isImage(createWebp()) && isImage(createTiff(2)) && isImage(planarPsd));
        QCOMPARE(decodePixels(createWebp(), 2), translucentPixels);
        QCOMPARE(decodePixels(createTiff(2), 2), translucentPixels);
        QCOMPARE(decodePixels(createTiff(1), 2), (Bytes{200, 100, 50, 255, 200, 100, 50, 51}));
        QCOMPARE(decodePixels(planarPsd, 2), (Bytes{1, 2, 3, 255, 4, 5, 6, 255}));
    }

    void removesPsdMatteOnlyFromTransparency() {
        QCOMPARE(decodePixels(createPackedPsd(1), 2), (Bytes{255, 224, 16, 51, 255, 224, 16, 51}));
        QCOMPARE(decodePixels(createPackedPsd(-1), 2), (Bytes{255, 100, 0, 51, 255, 100, 0, 51}));
    }

    void rejectsJpegHuffmanTableOverflow() {
        std::string jpeg = encodeWithQt("JPEG");
        jpeg.replace(jpeg.rfind("\xFF\xC4") + 19, 2, "\xFF\xFF");
        const Result<Image> image = decodeImage(jpeg);
        QVERIFY(!image && contains(image.error().message, "table"));
    }

    void readsLargestMipInEveryVtfVersion() {
        for (char minor = 0; minor <= 5; ++minor) {
            QCOMPARE(decodePixels(createVtf(minor, 12, 2, 2, "tiny\1\2\3\4............"), 1), (Bytes{3, 2, 1, 4}));
        }
        RT_COMPARE_TEXT(getErrorCode(decodeImage(createVtf(6, 12, 1, 1, "abcd"))), "image.unsupported");
        RT_COMPARE_TEXT(getErrorCode(decodeImage(createVtf(2, 7, 1, 1, "abcd"))), "image.unsupported");
    }

    void decodesUncompressedVtfPixels() {
        QCOMPARE(decodePixels(createVtf(2, 3, 1, 1, "\1\2\3"), 1), (Bytes{3, 2, 1, 255}));
        QCOMPARE(decodePixels(createVtf(2, 6, 1, 1, "\7\5"), 1), (Bytes{7, 7, 7, 5}));
        QCOMPARE(decodePixels(createVtf(2, 9, 1, 1, "\0\0\xFF"s), 1), (Bytes{0, 0, 0, 0}));
        QCOMPARE(decodePixels(createVtf(2, 19, 1, 1, "\x21\x43"), 1), (Bytes{51, 34, 17, 68}));
        QCOMPARE(decodePixels(createVtf(2, 24, 1, 1, "\0\x38\0\x40\0\xBC\0\x3C"s), 1), (Bytes{128, 255, 0, 255}));
    }

    void decodesDxtBlocks() {
        QCOMPARE(decodePixels(createVtf(2, 13, 4, 1, redToBlueBlock), 4),
                 (Bytes{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}));
        QCOMPARE(decodePixels(createVtf(2, 13, 2, 1, "\x1F\x00\x00\xF8\x0E\0\0\0"s), 2),
                 (Bytes{127, 0, 127, 255, 0, 0, 0, 0}));
        QCOMPARE(decodePixels(createVtf(2, 14, 4, 1, "\x21\0\0\0\0\0\0\0"s + redToBlueBlock), 2),
                 (Bytes{255, 0, 0, 17, 0, 0, 255, 34}));
        QCOMPARE(decodePixels(createVtf(2, 15, 4, 1, "\x46\0\x3A\0\0\0\0\0"s + redToBlueBlock), 2),
                 (Bytes{255, 0, 0, 60, 0, 0, 255, 10}));
    }

    void rejectsEveryTruncation() {
        for (const std::string& file : createImageSamples()) {
            for (size_t size = 0; size < file.size(); ++size) {
                const auto image = decodeImage(file.substr(0, size));
                // The last 4 bytes of a PNG are a CRC and contain no pixel data.
                QVERIFY2(!image || (size + 4 >= file.size() && image->rgba == unwrap(decodeImage(file)).rgba),
                         qPrintable(QString("%1 of %2 bytes").arg(size).arg(file.size())));
            }
        }
    }

    void returnsValidImageOrErrorWhenFuzzed() {
        std::mt19937 random(1);
        for (const std::string& file : createImageSamples()) {
            for (int iteration = 0; iteration < 200; ++iteration) {
                std::string corrupted = file;
                corrupted[random() % corrupted.size()] = static_cast<char>(random());
                const auto image = decodeImage(corrupted);
                QVERIFY(!image || std::ssize(image->rgba) == 4LL * image->width * image->height);
            }
        }
    }
};

RT_TEST_CLASS(ImageTest);

}  // namespace rigtailor::test

#include "ImageTest.moc"
