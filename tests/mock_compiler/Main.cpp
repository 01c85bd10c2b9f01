// A stand-in for studiomdl. A QC comment "// mock: BEHAVIOR" selects what it does:
//   error           Reports an error on the comment's line.
//   hang            Starts a child in another session, prints both process IDs, and never ends.
//   crash           Is killed after it has written the model.
//   silent-crash    Reports a crash, but exits with the status 0.
//   no-vtx          Omits the DX90 VTX.
//   wrong-checksum  Gives the VVD another checksum.
//   moved-bone      Moves the root bone.

#include "core/base/FilePlan.h"
#include "core/base/Paths.h"
#include "tests/mock_compiler/MockModel.h"

#include <unistd.h>

#include <csignal>
#include <print>

namespace rigtailor::test {
namespace {

[[noreturn]] void hangWithChild() {
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
    if (fork() == 0) {
        setsid();
        std::println("Hanging {} {}", getppid(), getpid());
    }
    sleep(300);
    _exit(1);
}

Status runMockCompiler(const fs::path& game, const fs::path& qcPath) {
    FileSource files;
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    RT_TRY(const std::string gameInfo, files.read(game / "gameinfo.txt"));
    RT_TRY(const std::string text, files.read(qcPath));
    std::println("Mock studiomdl in {}\n{}", formatPath(fs::current_path()), gameInfo);
    const auto hasBehavior = [&](std::string_view name) { return text.contains(std::format("// mock: {}", name)); };
    if (hasBehavior("hang")) {
        hangWithChild();
    }
    if (hasBehavior("error")) {
        const auto line = std::ranges::count(text.substr(0, text.find("// mock: error")), '\n') + 1;
        return makeError("mock", {}, "{}({}): - bad command $tail", formatPath(qcPath), line);
    }
    RT_TRY(const source::QcDescription qc, source::readQc(qcPath, context));
    RT_TRY(auto outputs, buildMockModel(qc, context));
    if (hasBehavior("no-vtx")) {
        outputs.erase(".dx90.vtx");
    } else if (hasBehavior("wrong-checksum")) {
        ++outputs[".vvd"][8];
    } else if (hasBehavior("moved-bone")) {
        constexpr int rootPositionOffset = 408 + 32;
        outputs[".mdl"].replace(rootPositionOffset, 4, std::string("\0\0\x80\x40", 4));
    }
    for (const auto& [suffix, bytes] : outputs) {
        const fs::path path = (game / "models" / parseFileReference(qc.modelName)).replace_extension(suffix);
        RT_CHECK(commitFiles({{path, bytes}}));
    }
    if (hasBehavior("silent-crash")) {
        std::println("ERROR: 'EXCEPTION_ACCESS_VIOLATION' (assert: 1)");
    }
    if (hasBehavior("crash")) {
        std::raise(SIGKILL);
    }
    std::println("Completed \"{}\"", formatPath(qcPath.filename()));
    return {};
}

}  // namespace
}  // namespace rigtailor::test

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (argc != 6 || std::string_view(argv[1]) != "-game") {
        std::puts("ERROR: Expected -game DIRECTORY -nop4 -verbose QC");
        return 2;
    }
    const rigtailor::Status status = rigtailor::test::runMockCompiler(argv[2], argv[5]);
    if (!status) {
        std::println(stderr, "ERROR: {}", status.error().message);
    }
    return status ? 0 : 1;
}
