#include "core/source/port/materials/TextureEncoder.h"

#include "core/base/Parallel.h"
#include "core/formats/image/ContentHash.h"
#include "core/formats/image/Vtf.h"

#include <algorithm>
#include <mutex>
#include <thread>

namespace rigtailor::source {
namespace {

constexpr int maxPreviewTextureSide = 1024;
/// Limits memory: a decoded image of 4096 by 4096 pixels takes 64 MB.
constexpr unsigned maxConcurrentDecodes = 8;

/// The textures of recent previews by input hash, so that a changed setting encodes only what it affects.
class PreviewTextureCache {
public:
    static PreviewTextureCache& getInstance() {
        static PreviewTextureCache cache;
        return cache;
    }

    std::optional<EncodedTexture> find(std::uint64_t hash) {
        const std::scoped_lock lock(m_mutex);
        const auto found = m_textures.find(hash);
        return found == m_textures.end() ? std::nullopt : std::optional(found->second);
    }

    void insert(std::uint64_t hash, const EncodedTexture& texture) {
        constexpr size_t maxByteCount = 256UZ << 20U;
        const std::scoped_lock lock(m_mutex);
        m_byteCount += texture.vtf.size();
        if (m_byteCount > maxByteCount) {
            m_textures.clear();
            m_byteCount = texture.vtf.size();
        }
        m_textures[hash] = texture;
    }

private:
    std::mutex m_mutex;
    std::map<std::uint64_t, EncodedTexture> m_textures;
    size_t m_byteCount = 0;
};

/// Returns the source of `recipe` if it is a VTF that needs no conversion.
std::optional<EncodedTexture> findCopiedVtf(const TextureRecipe& recipe, int maxSide) {
    if (recipe.kind != TextureKind::Copy || !image::isVtf(recipe.source.bytes)) {
        return std::nullopt;
    }
    const Result<image::VtfInfo> info = image::readVtfInfo(recipe.source.bytes);
    // The game reads pixel formats that `decodeVtf` does not.
    const bool isCopied = info ? !info->isSingleImage || std::max(info->width, info->height) <= maxSide
                               : info.error().code == "image.unsupported";
    return isCopied ? std::optional(EncodedTexture{recipe.source.bytes, !info || info->hasAlpha}) : std::nullopt;
}

std::string computeTextureStamp(std::string_view vtf, std::uint64_t recipeHash) {
    return std::format("{:016x}\n", image::hashBytes(vtf, recipeHash));
}

std::optional<EncodedTexture> findStampedVtf(const fs::path& path, std::uint64_t hash, std::string_view stamps) {
    Result<std::string> bytes = FileSource().read(path);
    if (!bytes) {
        return std::nullopt;
    }
    std::string stamp = computeTextureStamp(*bytes, hash);
    const Result<image::VtfInfo> info = image::readVtfInfo(*bytes);
    if (!info || !stamps.contains(stamp)) {
        return std::nullopt;
    }
    return EncodedTexture{*std::move(bytes), info->hasAlpha, {}, std::move(stamp)};
}

bool isBlackImage(const image::Image& image) {
    constexpr int maxBlackLevel = 2;
    for (size_t index = 0; index < image.rgba.size(); ++index) {
        if (index % 4 != 3 && image.rgba[index] > maxBlackLevel) {
            return false;
        }
    }
    return true;
}

EncodedTexture encodeBakedTexture(BakedTexture baked, const TextureRecipe& recipe, std::uint64_t hash, int maxSide,
                                  TextureEncoding encoding) {
    EncodedTexture encoded{{}, !image::isOpaque(baked.image), std::move(baked.decodeErrors)};
    if (recipe.kind == TextureKind::Emission && isBlackImage(baked.image)) {
        return encoded;
    }
    if (encoding == TextureEncoding::Skipped && encoded.decodeErrors.empty()) {
        encoded.vtf = image::encodeVtf({1, 1, {128, 128, 128, 255}});
        return encoded;
    }
    std::string vtf = image::encodeVtf(std::move(baked.image), recipe.getVtfOptions(maxSide));
    // A file without a stamp is not reused, so the next port reports the errors again.
    if (encoded.decodeErrors.empty()) {
        encoded.stamp = computeTextureStamp(vtf, hash);
    }
    encoded.vtf = std::move(vtf);
    return encoded;
}

}  // namespace

Result<std::vector<EncodedTexture>> encodeTextures(std::span<const TextureRequest> requests, int maxSide,
                                                   TextureEncoding encoding, std::string_view earlierStamps,
                                                   const JobControl& job) {
    const bool isPreview = encoding == TextureEncoding::Preview;
    const int encodedSide = isPreview ? std::min(maxSide, maxPreviewTextureSide) : maxSide;
    PreviewTextureCache& cache = PreviewTextureCache::getInstance();
    std::vector<EncodedTexture> results(requests.size());
    std::vector<std::uint64_t> hashes(requests.size());
    std::vector<size_t> pending;
    for (size_t index = 0; index < requests.size(); ++index) {
        const auto& [recipe, path] = requests[index];
        hashes[index] = image::hashBytes(std::to_string(encodedSide), recipe.computeHash());
        std::optional<EncodedTexture> existing = findCopiedVtf(recipe, maxSide).or_else([&] {
            return isPreview ? cache.find(hashes[index]) : findStampedVtf(path, hashes[index], earlierStamps);
        });
        if (existing) {
            results[index] = *std::move(existing);
        } else {
            pending.push_back(index);
        }
    }
    // One image decodes on one core, so a batch is decoded concurrently, and has images of similar size.
    std::ranges::stable_sort(pending, std::greater(),
                             [&](size_t index) { return requests[index].recipe.countSourceBytes(); });
    const size_t batchSize = std::clamp(std::thread::hardware_concurrency(), 1U, maxConcurrentDecodes);
    const auto reportProgress = [&](size_t doneCount) {
        return job.reportProgress(static_cast<double>(doneCount) / static_cast<double>(pending.size()),
                                  std::format("Texture {} of {}", doneCount + 1, pending.size()));
    };
    for (size_t first = 0; first < pending.size(); first += batchSize) {
        RT_CHECK(reportProgress(first));
        std::vector<BakedTexture> batch(std::min(batchSize, pending.size() - first));
        RT_CHECK(runInParallel(batch.size(), [&](size_t offset) -> Status {
            RT_TRY(batch[offset], bakeTexture(requests[pending[first + offset]].recipe));
            return {};
        }));
        for (size_t offset = 0; offset < batch.size(); ++offset) {
            RT_CHECK(offset == 0 ? Status() : reportProgress(first + offset));
            const size_t index = pending[first + offset];
            results[index] = encodeBakedTexture(std::move(batch[offset]), requests[index].recipe, hashes[index],
                                                encodedSide, encoding);
            if (isPreview) {
                cache.insert(hashes[index], results[index]);
            }
        }
    }
    return results;
}

}  // namespace rigtailor::source
