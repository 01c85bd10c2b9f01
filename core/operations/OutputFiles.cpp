#include "core/operations/OutputFiles.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::operations {

Status requireExtension(const fs::path& output, std::string code, std::initializer_list<std::string> extensions) {
    if (std::ranges::count(extensions, getLowerExtension(output)) > 0) {
        return {};
    }
    const auto last = std::prev(extensions.end());
    const std::string alternatives = joinText(std::span(extensions.begin(), last), ", ");
    return makeError(std::move(code), {output}, "This cannot be written as '{}'. End the name in {}.",
                     formatPath(output.filename()), alternatives.empty() ? *last : alternatives + " or " + *last);
}

Status writeOutputFiles(Context& context, const FilePlan& plan, std::span<const ProjectModel> inputs, bool isDryRun) {
    for (const ProjectModel& input : inputs) {
        for (const fs::path& path : {input.path, input.retarget.referencePose.file}) {
            const std::shared_ptr<const Asset> asset = context.assets.find(path);
            for (size_t index = 0; asset && index < plan.size(); ++index) {
                RT_CHECK(checkNotInputFile(*asset, plan[index].path));
            }
        }
    }
    return context.writeFiles(plan, isDryRun).transform([](const auto&) {});
}

}  // namespace rigtailor::operations
