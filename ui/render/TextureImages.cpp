#include "ui/render/TextureImages.h"

#include "core/formats/image/Image.h"

#include <QThreadPool>

#include <algorithm>

namespace rigtailor::render {
namespace {

QImage decodeTextureImage(const Texture& texture, int maxDimension) {
    const Result<image::Image> decoded = image::decodeImage(texture.bytes);
    if (!decoded) {
        return {};
    }
    // Manual downsampling preserves RGB where alpha is 0; Source textures use alpha for data other than opacity.
    int step = 1;
    while (std::max(decoded->width, decoded->height) > step * maxDimension) {
        step *= 2;
    }
    QImage image(std::max(decoded->width / step, 1), std::max(decoded->height / step, 1), QImage::Format_RGBA8888);
    for (int y = 0; y < image.height(); ++y) {
        uchar* row = image.scanLine(y);
        for (size_t x = 0; x < static_cast<size_t>(image.width()); ++x) {
            std::copy_n(&decoded->rgba[(static_cast<size_t>(y) * decoded->width + x) * step * 4], 4, row + 4 * x);
        }
    }
    return image;
}

}  // namespace

std::optional<QImage> TextureImages::requestImage(const Surface& surface, size_t role, int maxDimension,
                                                  TextureDecoding decoding) {
    const int index = surface.textures[role].texture;
    const bool isBlocking = decoding == TextureDecoding::Blocking || role == BaseMap;
    std::shared_future<QImage>& future = m_images[index];
    if (!future.valid()) {
        // The task shares the encoded bytes, so it may outlive the model.
        const auto task = std::make_shared<std::packaged_task<QImage()>>(
            [texture = m_model->textures[index], maxDimension] { return decodeTextureImage(texture, maxDimension); });
        future = task->get_future().share();
        if (isBlocking) {
            (*task)();
        } else {
            QThreadPool::globalInstance()->start([task] { (*task)(); });
        }
    }
    if (!isBlocking && future.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return std::nullopt;
    }
    return future.get();
}

}  // namespace rigtailor::render
