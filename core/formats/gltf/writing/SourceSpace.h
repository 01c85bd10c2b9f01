#pragma once

#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

/// Applies a model's `transform` edits to the retained data of a file. As for bones, root nodes take the rotation and
/// the translation, and all lengths take the scale, so that no node gains one.
class SourceSpace {
public:
    /// The identity unless `model` was read from `file`.
    SourceSpace(const Model& model, const SourceFile& file);

    /// The factor for lengths, and for positions in the space of a node.
    float getScale() const { return m_scale; }

    /// Both return the converted entry of the file for `node`.
    Transform computeParentFromNode(int node) const;
    Affine3f computeAnchorFromNode(int node) const;

    /// Converts the keys of a translation, of a rotation, or of a pointer to a length.
    void convertKeys(const AnimationChannel& target, int components, Track<float>& keys) const;

    /// Scales the lengths in `definition`, which is a camera, a light or a material.
    void scaleLengths(json& definition) const;

private:
    const SourceFile& m_file;
    float m_scale = 1;
    Transform m_rigidMotion;  ///< Follows the scale.
};

}  // namespace rigtailor::gltf
