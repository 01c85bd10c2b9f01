#pragma once

#include "core/base/FileScope.h"
#include "core/base/ReadContext.h"
#include "core/formats/common/TextureIndex.h"
#include "core/model/Material.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace rigtailor::formats {

/// Image files embedded in a model file, keyed by the reference that its materials use.
using EmbeddedImages = std::map<std::string, std::string_view>;

struct TextureReference {
    std::string fileName;  ///< Empty for no texture.
    TextureMapping mapping;
};

/// A material as FBX and MTL files describe it.
struct PhongMaterial {
    std::string name;
    Vector3f diffuseColor = Vector3f::Constant(0.6F);  ///< The default applies to a material without that color.
    float opacity = 1;
    std::string textureReference;    ///< The file name of the diffuse texture; empty for none.
    bool hasOpacityTexture = false;  ///< If true, the diffuse texture's alpha applies, unless `opacityTexture` loads.
    TextureMapping textureMapping;   ///< For `textureReference`.
    TextureReference opacityTexture;
    TextureReference normalTexture;
    TextureReference bumpTexture;  ///< Used if there is no `normalTexture`, and if it holds normals and not heights.
    float normalScale = 1;
    Vector3f emissiveColor = Vector3f::Zero();  ///< Multiplies `emissiveTexture`.
    TextureReference emissiveTexture;
    FeatureCounts unreadFeatures;
    float roughness = 1;
    float metallic = 0;
    TextureReference roughnessTexture;  ///< Grayscale; replaces `roughness`.
    TextureReference metallicTexture;   ///< Grayscale; replaces `metallic`.
};

/// Finds the images that a model's materials reference. Loads only images, and only where `FileScope` allows.
class TextureSearch {
public:
    TextureSearch(fs::path modelFile, EmbeddedImages embedded, ReadContext& context);

    /// Converts `source`, and loads its textures unless an earlier material has.
    Material convertMaterial(const PhongMaterial& source);

    /// Returns the index of the texture for the file name `reference`, or -1 if it is empty or not found.
    int findTexture(const std::string& reference);

    /// Whether there is a readable image for the file name `reference`. A missing one is reported by `finish`.
    bool hasImage(const std::string& reference) { return findImage(reference) != nullptr; }

    /// Returns the image for the file name `reference`, or no bytes. It does not become a texture, and is not reported
    /// if it is missing.
    SharedBytes loadOptionalImage(const std::string& reference);

    /// The features of the converted materials that `Material` cannot represent.
    const FeatureCounts& unreadFeatures() const { return m_unreadFeatures; }

    /// Returns the loaded textures, and reports all missing ones in one warning.
    std::vector<Texture> finish() &&;

private:
    /// An image becomes a texture only when a material uses it unchanged.
    struct LoadedImage {
        Texture texture;
        int index = -1;
        std::optional<bool> isNormalMap;
        bool isTranslucent = false;  ///< Only for a color image with a merged opacity map.
    };

    /// These three functions return null if there is no readable image.
    LoadedImage* findImage(const std::string& reference);
    LoadedImage* searchImage(const std::string& reference, const std::string& name);
    LoadedImage* loadFirstFile(std::vector<fs::path> candidates, const std::string& name);

    int addTexture(LoadedImage* image);
    void convertBaseColor(const PhongMaterial& source, Material& material);
    LoadedImage* mergeOpacity(const LoadedImage* color, const LoadedImage& opacity);
    void convertMetallicRoughness(const PhongMaterial& source, Material& material);
    TextureSlot convertNormalTexture(const PhongMaterial& source);

    fs::path m_modelFile;
    EmbeddedImages m_embedded;
    ReadContext& m_context;
    FileScope m_scope;
    TextureIndex m_stemIndex;
    std::deque<LoadedImage> m_images;
    std::map<std::string, LoadedImage*> m_imageOfReference;
    std::map<std::string, SharedBytes> m_optionalImages;
    std::map<fs::path, LoadedImage*> m_imageOfFile;  ///< Several references may resolve to one file.
    std::map<std::pair<const LoadedImage*, const LoadedImage*>, LoadedImage*> m_mergedImages;
    std::map<std::pair<const LoadedImage*, const LoadedImage*>, LoadedImage*> m_metallicRoughnessImages;
    std::vector<Texture> m_textures;
    std::vector<std::string> m_missing;
    FeatureCounts m_unreadFeatures;
};

/// Returns the fallback search directories, within the tree of `modelFile`, for a lookup by file name.
std::vector<fs::path> listFallbackDirectories(const fs::path& modelFile);

}  // namespace rigtailor::formats
