#pragma once

#include "core/formats/qc/QcScript.h"

#include <functional>

namespace rigtailor::qc {

/// Returns the text of a QC or an included file. Fails without reading all of a file that exceeds the size limit.
Result<DecodedText> readQcText(const fs::path& path, FileSource& files);

/// Expands the includes, variables, macros and conditions of the root file of `script`, and passes every other token to
/// `accept`. Appends to the script's files, directives and missing includes.
Status expandQc(QcScript& script, ReadContext& context, const std::function<Status(QcToken)>& accept);

}  // namespace rigtailor::qc
