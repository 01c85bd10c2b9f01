#pragma once

#include "core/editing/Edit.h"

namespace rigtailor::test {

/// The invariant's tolerance, in meters.
inline constexpr float editTolerance = 1e-4F;

/// Returns a humanoid with Mixamo's names without their prefix, and random bone axes, below a rotated node "Armature"
/// in centimeters. It has one of every kind of object that refers to a bone or a mesh, linear, step and cubic tracks,
/// and a node pose that differs from its bind pose. "LeftTwist" is weighted and unanimated.
Model createEditRig(unsigned seed = 1);

/// Parses one edit from JSON text in which apostrophes stand for double quotes.
editing::Edit parseEditText(std::string text);

/// Returns `model` after the edit `text`. Throws if the edit fails, if the result is invalid, or on a warning unless
/// `diagnostics` is given.
Model applyEditText(Model model, const std::string& text, Diagnostics* diagnostics = nullptr);

BoneIndex getBone(const Model& model, std::string_view name);
Affine3f getBindFrame(const Model& model, std::string_view name);

/// Returns the largest distance between the points of `after` and those of `before` transformed by `transform`. The
/// points are the morphed vertices, the ends of their normals and tangents, and the attached objects.
float measureBindError(const Model& before, const Model& after, const Affine3f& transform = Affine3f::Identity());

/// Like `measureBindError`, in the node pose and in every frame of every clip too.
float measureMotionError(const Model& before, const Model& after, const Affine3f& transform = Affine3f::Identity());

/// Returns the largest distance between the joints that have the same name in both models, in every frame of every
/// clip.
float measureJointError(const Model& before, const Model& after);

}  // namespace rigtailor::test
