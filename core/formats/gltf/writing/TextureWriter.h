#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

/// Each function that returns an index returns -1 if the image cannot be loaded or decoded. A source file's
/// reference to a missing image file is copied.
namespace rigtailor::gltf {

/// Converts to PNG, in parallel, the textures of materials from other formats that glTF cannot embed as they are.
void convertTextures(OutputDocument& output);

int copySourceImage(OutputDocument& output, const SourceFile& file, int image);
int copySourceTexture(OutputDocument& output, const SourceFile& file, int texture);

/// Copies the textures, images and samplers of `file.unused`.
void copyUnusedTextureData(OutputDocument& output, const SourceFile& file);

/// Returns the texture index for `slot`, which refers to a texture of the model.
int writeTexture(OutputDocument& output, const TextureSlot& slot);

/// Whether `slot`, of the model, has the image that `sourceSlot`, of `SourceFile::materials`, was read with.
bool hasSourceImage(const Model& model, const TextureSlot& slot, const SourceFile& file, const TextureSlot& sourceSlot);

}  // namespace rigtailor::gltf
