#pragma once

#include "core/formats/gltf/document/JsonAccess.h"
#include "core/model/Skeleton.h"

namespace rigtailor::gltf {

/// Returns the `extras` of `owner`, except null values and morph target names.
Properties readProperties(const json& owner);

/// Changes the `extras` of `owner` so that `readProperties` returns `properties`. A value that is already equal keeps
/// its JSON form, so nested values stay nested.
void writeProperties(const Properties& properties, json& owner);

}  // namespace rigtailor::gltf
