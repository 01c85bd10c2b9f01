#pragma once

#include "core/formats/studio/StudioFile.h"
#include "core/model/Invariants.h"
#include "core/source/ModelConversion.h"

namespace rigtailor::test {

/// The result of parsing `bytes` as an in-memory file called `name`.
struct StudioReadResult {
    explicit StudioReadResult(std::string bytes, const char* name = "body.smd",
                              studio::StudioDetail detail = studio::StudioDetail::Full) {
        FileSource files;
        files.addOverlay(name, std::move(bytes));
        ReadContext context{files, diagnostics};
        model = studio::readStudioFile(name, detail, context);
    }

    /// Returns true if parsing failed or the model satisfies its invariants. Must hold for any malformed input.
    bool isErrorOrValid() const {
        return !model || checkInvariants(source::toModel(*model, FileFormat::Smd), {}).has_value();
    }

    Diagnostics diagnostics;
    Result<studio::StudioModel> model = studio::StudioModel();
};

inline std::string replaceAllOccurrences(std::string text, std::string_view from, std::string_view to) {
    for (size_t offset = text.find(from); offset != std::string::npos; offset = text.find(from, offset + to.size())) {
        text.replace(offset, from.size(), to);
    }
    return text;
}

}  // namespace rigtailor::test
