#pragma once

#include "core/base/FilePlan.h"
#include "core/base/ReadContext.h"
#include "core/model/Model.h"
#include "core/model/WriteReport.h"

#include <span>

namespace rigtailor::inline assets {

/// One row of the format table. A new format needs a directory in core/formats, a `FileFormat` value and a row.
struct FormatEntry {
    FileFormat format;  ///< `FileFormat::Gltf` also covers GLB, VRM and VRMA; the reader sets the exact format.
    std::vector<std::string_view> extensions;  ///< Lower case, with the dot.
    /// Tests the decoded first 4,096 bytes of a file. Null if only the extension identifies the format.
    bool (*detect)(std::string_view header) = nullptr;
    /// Whether `detect` can also match a QC, in which case the QC's extension takes precedence.
    bool isDetectionHeuristic = false;
    Result<Model> (*read)(const fs::path& path, ReadContext& context) = nullptr;
    /// Null if the format is read-only.
    Result<FilePlan> (*write)(const Model& model, const fs::path& output, WriteReport& report) = nullptr;
};

std::span<const FormatEntry> getFormatTable();

/// Returns the supported extensions, such as ".qc", for file dialogs and directory scans.
std::span<const std::string_view> getModelExtensions();

/// Returns the `format` of the row that matches by content, or else by extension. The error for an unsupported file
/// identifies its type if possible.
Result<FileFormat> detectFileFormat(const fs::path& path, FileSource& files);

/// Reads a file of any supported format with its materials, and validates it with `checkInvariants`.
Result<Model> readAsModel(const fs::path& path, ReadContext& context);

/// Plans the files for `model` in the format that the extension of `output` selects.
Result<FilePlan> planModelFile(const Model& model, const fs::path& output, WriteReport& report);

}  // namespace rigtailor::inline assets
