#pragma once

#include "core/formats/qc/QcArguments.h"
#include "core/source/compiler/QcDescription.h"

#include <map>
#include <string_view>

namespace rigtailor::source {

/// The state shared by the QC command handlers during `readQc`.
struct QcInterpreter {
    QcDescription& qc;
    ReadContext& context;
    QcState state;
    size_t command = 0;
    std::map<std::string, double> scalesByFile;
    std::map<std::string, size_t> clipsByName;
    std::map<std::string, size_t> optionListsByName;  ///< The command index of each `$cmdlist`.

    /// Resolves the file name `token` from the current directory. `scale` applies only on the file's first use.
    QcFileUse resolveFileUse(const qc::QcToken& token, double scale);
};

using QcHandlers = std::map<std::string_view, Status (*)(QcInterpreter&, qc::QcArguments&)>;

QcHandlers createStateHandlers();  ///< For directory, scale, axis and origin commands.
QcHandlers createMeshHandlers();
QcHandlers createBoneHandlers();
QcHandlers createClipHandlers();

Result<Vector3d> parseVector(qc::QcArguments& arguments, std::string_view description);

/// Fails unless the next argument is a positive number.
Result<double> parseScale(qc::QcArguments& arguments);

}  // namespace rigtailor::source
