#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

namespace rigtailor::gltf {

/// Appends a mesh with one primitive per part, preserving vertex order, and returns its index. `mesh` must have a
/// triangle and be in the space of its node, and the materials must be written. Weights are written unless
/// `jointIndexOfBone` is empty.
int writeMesh(OutputDocument& output, const Mesh& mesh, std::span<const int> jointIndexOfBone);

/// Appends mesh `index` of `file` with its retained primitives, and returns its index, or -1 if it has none. Unless
/// `includesTriangles`, only points and lines are written.
int writeRetainedMesh(OutputDocument& output, const SourceFile& file, int index, bool includesTriangles);

/// Whether `nodeFromMesh` gives `mesh` the bounds that it had in its node when it was read, apart from the
/// scale that edits have applied to `model`.
bool hasSourceBounds(const Model& model, const Mesh& mesh, const SourceMesh& source,
                     const Affine3f& nodeFromMesh = Affine3f::Identity());

/// Returns the properties of `mesh` that belong to its node. The others came from the `extras` of its glTF mesh.
Properties selectNodeProperties(const Mesh& mesh);

}  // namespace rigtailor::gltf
