#include "tests/support_source/Generate.h"

namespace rigtailor::test {

Result<GeneratedTrick> generateTrick(const fs::path& qc, source::TrickOptions options) {
    FileSource files;
    GeneratedTrick generated;
    ReadContext context{files, generated.diagnostics};
    RT_TRY(generated.plan, source::planTrick(qc, std::move(options), context));
    RT_CHECK(commitFiles(generated.plan.files));
    return generated;
}

}  // namespace rigtailor::test
