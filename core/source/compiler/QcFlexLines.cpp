#include "core/source/compiler/QcFlexLines.h"

#include "core/base/Numbers.h"
#include "core/formats/qc/QcArguments.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

Result<int> parseFlexFrame(qc::QcArguments& arguments) {
    RT_TRY(const double frame, arguments.readNumber("a frame's number"));
    return static_cast<int>(std::clamp(frame, -1e9, 1e9));
}

struct FlexOptions {
    double split = 0;
    double position = 1;                         ///< The flex value at which the frame has full weight.
    std::vector<std::pair<int, size_t>> frames;  ///< Each with its index in `eyelidRoles`, or else their count.
    QcEyelid eyelid;
};

/// Parses the rest of the line into `options`. Flex controller options are skipped.
Result<FlexOptions> parseFlexOptions(qc::QcArguments& arguments, FlexOptions options) {
    while (!arguments.isAtEnd() && !arguments.peek().startsLine && !arguments.peek().isBrace('}') &&
           !arguments.peek().isBrace('{') && !arguments.peek().matches("flex") &&
           !arguments.peek().matches("flexpair")) {
        const qc::QcToken& token = arguments.take();
        const auto isRole = [&](std::string_view name) { return token.matches(name); };
        if (const size_t role = std::ranges::find_if(eyelidRoles, isRole) - eyelidRoles.begin();
            role < eyelidRoles.size() || token.matches("frame")) {
            RT_TRY(const int frame, parseFlexFrame(arguments));
            options.frames.emplace_back(frame, role);
            if (role < eyelidRoles.size() && !arguments.isAtEnd()) {
                options.eyelid.heights[role] = parseNumber(arguments.peek().text).value_or(0);
            }
        } else if (token.matches("split")) {
            RT_TRY(options.split, arguments.readNumber("a distance"));
        } else if (token.matches("position")) {
            RT_TRY(options.position, arguments.readNumber("a flex value"));
        } else if (token.matches("eyeball") && !arguments.isAtEnd()) {
            options.eyelid.eyeball = arguments.take().text;
        }
    }
    return options;
}

/// Appends `line`, whose ramp is that of a single stage. A preceding stage of the same flex fades into it.
void addFlexStage(std::vector<QcFlexLine>& flexes, QcFlexLine line, size_t linesPerStage) {
    if (flexes.size() >= linesPerStage) {
        if (QcFlexLine& previous = flexes[flexes.size() - linesPerStage]; previous.name == line.name) {
            line.ramp[0] = previous.ramp[2] = previous.ramp[1];
            previous.ramp[3] = line.ramp[1];
        }
    }
    flexes.push_back(std::move(line));
}

class FlexLineReader {
public:
    explicit FlexLineReader(qc::QcArguments arguments) : m_arguments(arguments) {}

    Result<std::vector<QcFlexFile>> readFiles() && {
        while (!m_arguments.isAtEnd()) {
            const bool followsBrace = m_arguments.previous().isBrace('{') || m_arguments.previous().isBrace('}');
            const qc::QcToken& token = m_arguments.take();
            m_depth += (token.isBrace('{') ? 1 : 0) - (token.isBrace('}') ? 1 : 0);
            ++m_tokenCount;
            // The first two tokens are the model name and the mesh file.
            if (m_depth == 0 && m_tokenCount > 2 && (token.matches("flex") || token.matches("flexpair"))) {
                RT_CHECK(readFlex(token));
            } else if (token.startsLine || followsBrace) {
                RT_CHECK(readStatement(token));
            }
        }
        return std::move(m_files);
    }

private:
    Result<size_t> parseFileName() {
        RT_TRY(const std::string literal, m_arguments.readName("a VTA file"));
        const auto isNamed = [&](const QcFlexFile& file) { return file.token->matches(literal); };
        const size_t index = std::ranges::find_if(m_files, isNamed) - m_files.begin();
        if (index == m_files.size()) {
            m_files.push_back({&m_arguments.previous()});
        }
        return index;
    }

    Status readStatement(const qc::QcToken& keyword) {
        if (keyword.matches("flexfile")) {
            RT_TRY(m_currentFile, parseFileName());
        } else if (keyword.matches("defaultflex") && m_currentFile) {
            RT_TRY(const FlexOptions options, parseFlexOptions(m_arguments, {}));
            m_files[*m_currentFile].restFrame = options.frames.empty() ? 0 : options.frames.back().first;
        } else if (keyword.matches("eyelid") ||
                   (m_currentFile && (keyword.matches("flex") || keyword.matches("flexpair")))) {
            return readFlex(keyword);
        }
        return {};
    }

    Status readFlex(const qc::QcToken& keyword) {
        RT_TRY(const std::string name, m_arguments.readName("a name"));
        size_t file = m_currentFile.value_or(0);
        double split = 0;
        if (keyword.matches("flexpair")) {
            RT_TRY(split, m_arguments.readNumber("a distance"));
        }
        // Outside braces, each flex names its own file.
        if (keyword.matches("eyelid") || m_depth == 0) {
            RT_TRY(file, parseFileName());
        }
        const bool isPair = split != 0;
        RT_TRY(const FlexOptions options, parseFlexOptions(m_arguments, {.split = split, .eyelid = {name}}));
        const auto [lowered, neutral, raised] = options.eyelid.heights;
        const std::array<std::array<double, 4>, 3> eyelidRamps{
            {{-11, -10, lowered, neutral}, {lowered, neutral, neutral, raised}, {neutral, raised, 10, 11}}};
        std::vector<QcFlexLine>& flexes = m_files[file].flexes;
        for (const auto& [frame, role] : options.frames) {
            const std::array<double, 4> ramp{0, options.position, 10, 11};
            if (role < eyelidRamps.size()) {
                flexes.push_back({name, frame, options.split, eyelidRamps[role]});
            } else if (isPair) {
                addFlexStage(flexes, {name + "R", frame, options.split, ramp}, 2);
                addFlexStage(flexes, {name + "L", frame, -options.split, ramp}, 2);
            } else {
                addFlexStage(flexes, {name, frame, options.split, ramp}, 1);
            }
        }
        if (keyword.matches("eyelid")) {
            m_files[file].eyelids.push_back(options.eyelid);
        }
        return {};
    }

    qc::QcArguments m_arguments;
    std::vector<QcFlexFile> m_files;
    std::optional<size_t> m_currentFile;
    int m_depth = 0;
    int m_tokenCount = 0;
};

}  // namespace

Result<std::vector<QcFlexFile>> readFlexLines(const qc::QcScript& script, const qc::QcCommand& model) {
    return FlexLineReader({script, model}).readFiles();
}

}  // namespace rigtailor::source
