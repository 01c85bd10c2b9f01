#include "core/source/compiler/QcInterpreter.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

namespace rigtailor::source {

QcFileUse QcInterpreter::resolveFileUse(const qc::QcToken& token, double scale) {
    QcFileUse use{.literal = token.text,
                  .requestedPath = toAbsolutePath(state.directories.back() / parseFileReference(token.text)),
                  .location = qc.script.getLocation(token),
                  .span = token.span};
    use.resolvedPath = qc.findSourceFile(context.files, state.directories.back(), token.text, {".smd", ".dmx"});
    use.scale = scalesByFile.try_emplace(toLowerCase(formatPath(use.resolvedPath.value_or(use.requestedPath))), scale)
                    .first->second;
    return use;
}

Result<Vector3d> parseVector(qc::QcArguments& arguments, std::string_view description) {
    Vector3d vector;
    for (double& component : vector) {
        RT_TRY(component, arguments.readNumber(description));
    }
    return vector;
}

Result<double> parseScale(qc::QcArguments& arguments) {
    RT_TRY(const double scale, arguments.readNumber("a scale"));
    if (scale <= 0) {
        return makeError("qc.bad-number", arguments.location(),
                         "A scale of {} would flatten or mirror the model. Give one above 0.",
                         arguments.previous().text);
    }
    return scale;
}

}  // namespace rigtailor::source
