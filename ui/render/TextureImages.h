#pragma once

#include "ui/render/Surface.h"

#include <QImage>

#include <future>

namespace rigtailor::render {

enum class TextureDecoding {
    Blocking,
    /// Only base color textures block. A surface is drawn without its other textures until they are decoded.
    Background,
};

/// The delay before redrawing a frame whose textures were still being decoded.
inline constexpr int texturePollIntervalMs = 100;

/// The decoded textures of one model. Each is decoded on its first request.
class TextureImages {
public:
    explicit TextureImages(const Model& model) : m_model(&model), m_images(model.textures.size()) {}

    /// Returns the texture of `role` in `surface` as RGBA8888 with each side at most `maxDimension`, a null image if it
    /// cannot be decoded, or `std::nullopt` while it is being decoded.
    std::optional<QImage> requestImage(const Surface& surface, size_t role, int maxDimension, TextureDecoding decoding);

    /// Frees the pixels of `texture`.
    void releaseImage(int texture) { m_images[texture] = {}; }

private:
    const Model* m_model;
    std::vector<std::shared_future<QImage>> m_images;
};

}  // namespace rigtailor::render
