#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/compiler/QcInterpreter.h"

namespace rigtailor::source {
namespace {

Status recordState(QcInterpreter& interpreter) {
    interpreter.qc.statesFromCommand[interpreter.command + 1] = interpreter.state;
    return {};
}

Status readScale(QcInterpreter& interpreter, qc::QcArguments& arguments) {
    RT_TRY(interpreter.state.scale, parseScale(arguments));
    return recordState(interpreter);
}

Status readUpAxis(QcInterpreter& interpreter, qc::QcArguments& arguments) {
    // studiomdl treats -z like z.
    static const std::map<std::string, Vector3d> degreesByAxis{{"z", {0, 0, 90}},    {"y", {90, 0, 90}},
                                                               {"x", {0, 90, 90}},   {"-z", {0, 0, 90}},
                                                               {"-y", {-90, 0, 90}}, {"-x", {0, -90, 90}}};
    RT_TRY(const std::string axis, arguments.readName("an axis"));
    const auto degrees = degreesByAxis.find(toLowerCase(axis));
    if (degrees == degreesByAxis.end()) {
        return makeError("qc.bad-axis", arguments.location(), "'{}' is not an axis. Write $upaxis Y or $upaxis Z.",
                         axis);
    }
    interpreter.state.rootDegrees = degrees->second;
    return recordState(interpreter);
}

Status readOrigin(QcInterpreter& interpreter, qc::QcArguments& arguments) {
    RT_TRY(interpreter.state.origin, parseVector(arguments, "x, y and z"));
    if (!arguments.isAtEnd()) {
        RT_TRY(const double yaw, arguments.readNumber("an angle"));
        interpreter.state.rootDegrees.z() = yaw + 90;
    }
    return recordState(interpreter);
}

/// Falls back to the QC's directory for a missing absolute path, which is common in older QCs.
Result<fs::path> parseDirectory(QcInterpreter& interpreter, qc::QcArguments& arguments, const fs::path& baseDirectory) {
    RT_TRY(const std::string name, arguments.readName("a directory"));
    const fs::path path = parseFileReference(name);
    const bool isAbsolute = path.has_root_directory() || (name.size() > 1 && name[1] == ':');
    fs::path directory = interpreter.context.files.resolvePathCase(baseDirectory / path);
    if (isAbsolute && interpreter.context.files.listDirectory(directory).empty()) {
        interpreter.context.diagnostics.push_back(makeWarning(
            "qc.missing-folder", arguments.location(),
            "The directory '{}' does not exist, so the QC's directory was used. Remove this line before compiling.",
            name));
        return interpreter.qc.script.path().parent_path();
    }
    return directory;
}

Status readChangeDirectory(QcInterpreter& interpreter, qc::QcArguments& arguments) {
    RT_TRY(auto directory, parseDirectory(interpreter, arguments, interpreter.qc.script.path().parent_path()));
    interpreter.state.directories = {std::move(directory)};
    return recordState(interpreter);
}

Status readPushDirectory(QcInterpreter& interpreter, qc::QcArguments& arguments) {
    constexpr size_t maxStackDepth = 64;
    if (interpreter.state.directories.size() > maxStackDepth) {
        return makeError("input.limit", arguments.location(),
                         "This exceeds the limit of {} nested $pushd. Close each one with $popd.", maxStackDepth);
    }
    RT_TRY(auto directory, parseDirectory(interpreter, arguments, interpreter.state.directories.back()));
    interpreter.state.directories.push_back(std::move(directory));
    return recordState(interpreter);
}

Status readPopDirectory(QcInterpreter& interpreter, qc::QcArguments& /*arguments*/) {
    if (interpreter.state.directories.size() > 1) {
        interpreter.state.directories.pop_back();
    }
    return recordState(interpreter);
}

Status readSearchDirectory(QcInterpreter& interpreter, qc::QcArguments& arguments) {
    constexpr size_t maxDirectoryCount = 64;
    if (interpreter.qc.searchDirectories.size() == maxDirectoryCount) {
        return makeError("input.limit", arguments.location(),
                         "The QC exceeds the limit of {} $addsearchdir commands. Remove some.", maxDirectoryCount);
    }
    RT_TRY(const std::string name, arguments.readName("a directory"));
    interpreter.qc.searchDirectories.push_back(interpreter.qc.script.path().parent_path() / parseFileReference(name));
    return {};
}

}  // namespace

QcHandlers createStateHandlers() {
    return {{"$scale", readScale},
            {"$upaxis", readUpAxis},
            {"$origin", readOrigin},
            {"$cd", readChangeDirectory},
            {"$pushd", readPushDirectory},
            {"$popd", readPopDirectory},
            {"$addsearchdir", readSearchDirectory}};
}

}  // namespace rigtailor::source
