#include "ui/shell/UserFiles.h"

#include "core/builtin/SampleFiles.h"

namespace rigtailor::ui::shell {

QSettings openUserSettings() {
    return {QSettings::IniFormat, QSettings::UserScope, "RigTailor", "window"};
}

Result<fs::path> installSample() {
    FilePlan plan = builtin::planSampleFiles(getUserDataDirectory() / "sample");
    fs::path qc = plan.front().path;
    std::erase_if(plan, [](const PlannedFile& file) {
        std::error_code ignored;
        return fs::exists(file.path, ignored);
    });
    RT_CHECK(commitFiles(plan));
    return qc;
}

}  // namespace rigtailor::ui::shell
