#include "core/formats/studio/StudioFile.h"

#include "core/base/Paths.h"
#include "core/base/TextEncoding.h"
#include "core/formats/studio/DmxReader.h"
#include "core/formats/studio/SmdReader.h"

namespace rigtailor::studio {
namespace {

/// Sufficient for the nodes and first frame of an SMD with about 500 bones.
constexpr size_t initialReadBytes = size_t{64} * 1024;
constexpr size_t unlimitedBytes = std::numeric_limits<size_t>::max();

}  // namespace

Result<StudioModel> readStudioFile(const fs::path& path, StudioDetail detail, ReadContext& context) {
    const fs::path file = context.files.findFile(path).value_or(path);
    size_t maxBytes = detail == StudioDetail::Skeleton ? initialReadBytes : unlimitedBytes;
    while (true) {
        RT_TRY(std::string bytes, context.files.read(file, maxBytes));
        const bool isComplete = bytes.size() < maxBytes;
        RT_TRY(DecodedText decoded, decodeTextChecked(std::move(bytes), file));
        std::string& text = decoded.text;
        if (hasDmxHeader(text)) {
            if (isComplete) {
                return parseDmx(std::move(text), file, detail, context);
            }
            maxBytes = unlimitedBytes;
            continue;
        }
        if (hasSmdHeader(text) || getLowerExtension(file) == ".smd") {
            if (!isComplete) {
                text.resize(text.find_last_of("\r\n") + 1);
            }
            Result<StudioModel> model = parseSmd(text, file, detail, context);
            if (model || (isComplete && (hasSmdHeader(text) || !text.contains('\0')))) {
                return model;
            }
        }
        if (isComplete) {
            return makeError("studio.unknown-format", {file},
                             "This is neither an SMD, which starts with 'version 1', nor a DMX, which starts with "
                             "'<!-- dmx'. Export the model again in one of these formats.");
        }
        maxBytes = maxBytes > unlimitedBytes / 16 ? unlimitedBytes : 16 * maxBytes;
    }
}

}  // namespace rigtailor::studio
