#pragma once

#include "core/formats/gltf/GltfWriter.h"
#include "tests/core/formats/gltf/GltfBuilder.h"

namespace rigtailor::test {

/// The result of `writeGltf`, as JSON and as a model that is read back.
struct ExportedGltf {
    explicit ExportedGltf(const Model& source, const char* name = "out.glb")
        : bytes(unwrap(gltf::writeGltf(source, name, report)).at(0).joinChunks()),
          file(GltfBuilder::fromFileJson(bytes)), model(unwrap(openGltfBytes(bytes))) {}

    std::string getJson(const std::string& pointer) const { return file.getJson(pointer); }

    /// Returns the name of the item of `array` whose index is at `pointer`.
    std::string getReferencedName(const std::string& array, const std::string& pointer) const {
        return getJson("/" + array + "/" + getJson(pointer) + "/name");
    }

    WriteReport report;
    std::string bytes;
    GltfBuilder file;
    Model model;
};

}  // namespace rigtailor::test
