#include "tests/app/cli/CliRun.h"
#include "tests/app/cli/OversizedInputs.h"
#include "tests/core/formats/mdl/MdlBuilder.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {
namespace {

#ifdef RIGTAILOR_SANITIZED
constexpr bool canLimitMemory = false;  // Sanitizers reserve terabytes of address space.
#else
constexpr bool canLimitMemory = true;
#endif

/// Runs the CLI with `arguments` under resource limits. The CPU time limit serves only as a timeout.
CliResult runWithResourceLimits(const TemporaryDirectory& directory, const std::string& arguments) {
    return runCli(directory, QString::fromStdString(arguments + " --format json"),
                  createShellLauncher(canLimitMemory ? "ulimit -v 700000 && ulimit -t 30" : "ulimit -t 200"));
}

void expectLimitMessage(const CliResult& run, const std::string& limit, int status = 2) {
    QVERIFY2(contains(run.output.toStdString(), limit), qPrintable(run.output.right(600) + run.errorOutput));
    QCOMPARE(run.status, status);
}

std::vector<OversizedInput> createOversizedInputs() {
    std::vector<OversizedInput> inputs = createOversizedSourceFiles();
    inputs.append_range(createOversizedExchangeFiles());
    return inputs;
}

}  // namespace

class LimitsTest : public QObject {
    Q_OBJECT
private slots:
    void rejectsInputAndNamesLimit_data() {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const OversizedInput& input : createOversizedInputs()) {
            QTest::newRow(input.name.c_str()) << index++;
        }
    }

    void rejectsInputAndNamesLimit() {
        QFETCH(const int, index);
        const OversizedInput input = createOversizedInputs().at(index);
        const TemporaryDirectory directory;
        directory.writeFile(input.name, input.generateBytes());
        for (const auto& [name, bytes] : input.siblingFiles) {
            directory.writeFile(name, bytes);
        }
        expectLimitMessage(runWithResourceLimits(directory, "inspect " + input.name), input.limit);
    }

    void rejectsOversizedFilesBeforeReading() {
        const TemporaryDirectory directory;
        const MdlBuilder compiled;
        directory.writeFile("leg.mdl", compiled.mdl.bytes);
        directory.writeFile("leg.dx90.vtx", compiled.vtx.bytes);
        directory.writeFile("wrapper.qc", "$include long.qc\n");
        directory.writeFile("a.gltf",
                            R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 1, "uri": "leg.vvd"}]})");
        for (const char* name : {"huge.fbx", "leg.vvd"}) {
            fs::resize_file(directory.writeFile(name, "x"), (1U << 30U) + 1);
        }
        fs::resize_file(directory.writeFile("long.qc", "$modelname a\n"), 900U << 20U);
        for (const char* arguments : {"inspect huge.fbx", "inspect leg.mdl", "inspect a.gltf",
                                      "spline --settings huge.fbx", "command model.list --project huge.fbx"}) {
            expectLimitMessage(runWithResourceLimits(directory, arguments), "1073741824 bytes in a file");
        }
        for (const char* arguments : {"inspect long.qc", "inspect wrapper.qc"}) {
            expectLimitMessage(runWithResourceLimits(directory, arguments), "67108864 bytes of expanded QC");
        }
    }

    void rejectsOversizedJsonInEveryCommand() {
        const TemporaryDirectory directory;
        directory.writeFile("body.smd", formatMeshSmd(createBiped()));
        for (const auto& [text, limit] :
             {std::pair(repeatText("[", 100'000), "128 levels of JSON nesting"),
              {"{" + repeatWithIndex(R"("k{0}": 0,)", 200'000), "4096 keys in one JSON object"},
              {"[" + repeatText("[],", 3'000'000), "5000000 JSON values"}}) {
            directory.writeFile("a.json", text);
            for (const char* arguments : {"command model.list --project a.json", "command model.inspect --json @a.json",
                                          "spline --settings a.json", "bake body.smd --settings a.json --out a.glb",
                                          "map body.smd --load a.json"}) {
                expectLimitMessage(runWithResourceLimits(directory, arguments), limit);
            }
        }
    }

    void skipsOversizedClipAndImage() {
        const TemporaryDirectory directory;
        MdlBuilder compiled;
        compiled.mdl.set(compiled.kickRecord + 16, {2'000'000'000});
        directory.writeFile("leg.mdl", compiled.mdl.bytes);
        expectLimitMessage(runWithResourceLimits(directory, "inspect leg.mdl"), "20000 frames", 0);

        ByteBuilder tga;
        tga.set<std::uint16_t>(tga.allocate(18), {0, 2, 0, 0, 0, 0, 60'000, 60'000, 24});
        directory.writeFile("a.tga", tga.bytes);
        directory.writeFile("a.mtl", "newmtl m\nmap_Kd a.tga\n");
        directory.writeFile("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
        expectLimitMessage(runWithResourceLimits(directory, "convert a.obj a.glb"), "16384 pixels", 0);
    }

    void readsAliasedFileOnce() {
        const TemporaryDirectory directory;
        ByteBuilder tga;
        tga.set<std::uint16_t>(tga.allocate(18 + 3'000'000), {0, 2, 0, 0, 0, 0, 1000, 1000, 24});
        directory.writeFile("a.tga", tga.bytes);
        directory.writeFile("a.mtl", repeatWithIndex("newmtl m{0}\nmap_Kd directory{0}/a.tga\n", 1000));
        directory.writeFile("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" +
                                         repeatWithIndex("mtllib {0}/a.mtl\nusemtl m{0}\nf 1 2 3\n", 1000));
        const CliResult run = runWithResourceLimits(directory, "inspect a.obj");
        QCOMPARE(run.status, 0);
        QCOMPARE(run["materials"][999]["texture"], "a.tga");
    }

    void discardsDuplicateFrameRows() {
        const TemporaryDirectory directory;
        directory.writeFile("rows.smd", "version 1\nnodes\n0 \"root\" -1\nend\nskeleton\ntime 0\n" +
                                            repeatText("0 0 0 0 0 0 0\n", 9'000'000) + "end\n");
        QCOMPARE(runWithResourceLimits(directory, "inspect rows.smd").status, 0);
    }

    void reportsOutOfMemoryError() {
        if (!canLimitMemory) {
            QSKIP("Memory cannot be limited in this build.");
        }
        const TemporaryDirectory directory;
        directory.writeFile("long.smd", "version 1\nnodes\n" + repeatWithIndex("{0} \"b\" -1\n", 1000) +
                                            "end\nskeleton\n" + repeatWithIndex("time {0}\n", 15'000) + "end\n");
        // After an allocation failure, the JSON library allocates again in a destructor, which cannot throw.
        directory.writeFile("wide.json", "[" + repeatText("[\"a\"],", 2'400'000) + "0]");
        for (const char* arguments :
             {"inspect long.smd", "spline --settings wide.json", "command x --json @wide.json"}) {
            const CliResult run =
                runCli(directory, QString(arguments) + " --format json", createShellLauncher("ulimit -v 250000"));
            QCOMPARE(run.getLastCode(), "input.out-of-memory");
            QCOMPARE(run.status, 2);
        }
    }
};

RT_TEST_CLASS(LimitsTest);

}  // namespace rigtailor::test

#include "LimitsTest.moc"
