#pragma once

#include "core/base/Result.h"
#include "core/formats/gltf/document/JsonAccess.h"
#include "core/model/FormatData.h"

namespace rigtailor::gltf {

/// Fails if the file requires an unsupported extension, and warns about an ignored extension that affects visibility.
/// `root` must be an object; its content is not yet validated.
Status checkExtensions(const json& root, const SourceLocation& location, Diagnostics& diagnostics);

/// Converts KHR_animation_pointer channels that target a node's transform or morph weights to core channels.
void resolveAnimationPointers(json& root);

/// Removes from `root` what an export rebuilds (accessors, buffers, channels and compression extensions), and each
/// unknown extension that may hold indices. Returns the features that are lost by this.
FeatureCounts removeUncopiedData(json& root);

/// Whether `name` is an extension of VRM 0, VRM 1 or VRMA.
bool isVrmExtension(std::string_view name);

}  // namespace rigtailor::gltf
