#include "core/base/Paths.h"
#include "tests/bench/harness/ProgramTiming.h"
#include "tests/support_source/QcProject.h"

#include <QCoreApplication>

namespace {

/// Returns the test character's SMD, with its triangles repeated up to 100,000.
std::string createLargeMesh() {
    const rigtailor::studio::StudioSkeleton bones = rigtailor::test::createBiped();
    std::string text = rigtailor::test::formatMeshSmd(bones);
    text.resize(text.rfind("end"));
    const std::string triangles = text.substr(text.find("skin\n"));
    for (size_t count = bones.size(); count < 100'000; count += bones.size()) {
        text += triangles;
    }
    return text + "end\n";
}

}  // namespace

/// Times `rigtailor-cli proportions` from start to exit, with Python's startup time as the baseline.
int main(int argc, char** argv) {
    using namespace rigtailor;
    const QCoreApplication application(argc, argv);
    const QString cli = bench::getProgramPath("rigtailor-cli");
    const double python = bench::timeProgram("/usr/bin/python3", {"-c", "pass"});
    bench::printRow("a bare /usr/bin/python3 (baseline)", python * 1e3, "ms");
    for (const bool definesBones : {true, false}) {
        const test::TemporaryDirectory directory;
        const test::QcProject project{.skeleton = definesBones ? std::nullopt : std::optional<std::string>("")};
        const auto qc = project.writeTo(directory);
        directory.writeFile("body.smd", createLargeMesh());
        const double seconds = bench::timeProgram(cli, {"proportions", QString::fromStdString(formatPath(qc))});
        const std::string variant = definesBones ? "with $definebone" : "bones from the mesh";
        const char* target = definesBones ? " (target: 2 or less)" : "";
        bench::printRow("proportions, 100,000 triangles, " + variant, seconds * 1e3, "ms",
                        std::format("{:.2f} Python starts{}", seconds / python, target));
    }
}
