#include "core/base/Paths.h"
#include "core/commands/Command.h"
#include "core/commands/CommandRun.h"
#include "core/operations/ModelOperations.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {
namespace {

using namespace commands;
using namespace operations;

Request createPathRequest(std::string command, const fs::path& path) {
    return {std::move(command), std::format(R"({{"path": "{}"}})", formatPath(path))};
}

std::string getRejectionCode(const CommandResult& result) {
    return result.exitStatus == ExitStatus::Error ? result.diagnostics.back().code : "no error";
}

}  // namespace

class SessionTest : public QObject {
    Q_OBJECT

    void openQc() { runCommand(m_session, createPathRequest("model.open", QcProject().writeTo(*m_directory))); }
    std::string runForErrorCode(const Request& request) { return getRejectionCode(runCommand(m_session, request)); }

    std::optional<TemporaryDirectory> m_directory;
    Session m_session;

private slots:
    void init() {
        m_directory.emplace();
        m_session = Session();
    }

    void undoesAndRedoesEdits() {
        openQc();
        runCommand(m_session, {"proportions.set_reference", R"({"asset_id": 1, "reference": "HL2_Male"})"});
        RT_COMPARE_TEXT(m_session.project().find(1)->reference, "hl2_male");
        runCommand(m_session, {"edit.undo"});
        RT_COMPARE_TEXT(m_session.project().find(1)->reference, "");
        runCommand(m_session, {"edit.redo"});
        QVERIFY(contains(runCommand(m_session, {"proportions.generate", R"({"asset_id": 1})"}).replyJson,
                         R"("reference": "hl2_male")"));
        RT_COMPARE_TEXT(runForErrorCode({"edit.redo"}), "edit.nothing-to-redo");
    }

    void appliesEditGroupAtomically() {
        const Request open = createPathRequest("model.open", QcProject().writeTo(*m_directory));
        const auto createGroup = [&](std::string_view second) {
            return Request{"edit.group",
                           std::format(R"({{"label": "Both", "edits": [{{"command": "{}", "arguments": {}}}, {}]}})",
                                       open.command, open.argumentsJson, second)};
        };
        RT_COMPARE_TEXT(runForErrorCode(createGroup(R"({"command": "model.close"})")), "command.missing-argument");
        for (const char* invalidEdit : {R"({"command": "edit.undo"})", R"({"command": "model.list"})", "7"}) {
            RT_COMPARE_TEXT(runForErrorCode(createGroup(invalidEdit)), "command.bad-argument");
        }
        QVERIFY(m_session.project().models.empty());
        const auto setReference =
            R"({"command": "proportions.set_reference", "arguments": {"asset_id": 1, "reference": "hl2_male"}})";
        runCommand(m_session, createGroup(setReference));
        QVERIFY(m_session.findAsset(1));
        RT_COMPARE_TEXT(m_session.project().find(1)->reference, "hl2_male");
        RT_COMPARE_TEXT(m_session.history().undoLabel(), "Both");
        runCommand(m_session, {"edit.undo"});
        QVERIFY(m_session.project().models.empty());
    }

    void keepsProjectOnCommandError() {
        openQc();
        const Project before = m_session.project();
        const std::vector<std::pair<Request, std::string>> errorCases{
            {{"model.opne"}, "command.unknown"},
            {{"model.close"}, "command.missing-argument"},
            {{"model.close", R"({"asset_id": 1, "force": true})"}, "command.unknown-argument"},
            {{"model.close", R"({"asset_id": "one"})"}, "command.bad-argument"},
            {{"model.close", R"({"asset_id": 7})"}, "command.unknown-asset"},
            {{"model.close", "{"}, "json.invalid"},
            {{"model.set_body_choice", R"({"asset_id": 1, "group": "body", "choice": 1})"}, "command.bad-argument"},
            {{"proportions.set_reference", R"({"asset_id": 1, "reference": "hl3"})"}, "reference.unknown"},
            {createPathRequest("model.open", m_directory->writeFile("notes.txt", "text")), "file.unknown-format"}};
        for (const auto& [request, code] : errorCases) {
            RT_COMPARE_TEXT(runForErrorCode(request), code);
            QCOMPARE_EQ(m_session.project(), before);
        }
    }

    void rebasesEditFromStaleSnapshot() {
        const auto qc = QcProject().writeTo(*m_directory);
        PreparedOperation staleEdit = prepareOperation(bindOperation(openModel, {qc}), m_session.createSnapshot());
        runCommand(m_session, createPathRequest("model.open", m_directory->getPath("body.smd")));
        m_session.apply(std::move(staleEdit));
        QCOMPARE(m_session.project().models.size(), 2);
        QCOMPARE(m_session.findAsset(2)->model->format, FileFormat::Qc);
    }

    void validatesTypedArguments() {
        const OperationResult result = m_session.run(bindOperation(selectSubmodel, {1, "body", -1}));
        RT_COMPARE_TEXT(result.diagnostics.at(0).message, "'choice' must be an integer from 0, not -1.");
    }

    void keepsModelWhenReloadFails() {
        openQc();
        const auto original = m_session.findAsset(1);
        QVERIFY(original->sourcePaths.contains(m_directory->getPath("body.smd")));
        m_directory->writeFile("body.smd", formatMeshSmd(createBiped()).substr(0, 8000));
        QCOMPARE(runCommand(m_session, {"model.reload", R"({"asset_id": 1})"}).exitStatus, ExitStatus::Error);
        QCOMPARE(m_session.findAsset(1), original);
        QcProject().writeTo(*m_directory);
        runCommand(m_session, {"model.reload", R"({"asset_id": 1})"});
        QCOMPARE_NE(m_session.findAsset(1), original);
        RT_COMPARE_TEXT(m_session.history().undoLabel(), "Open model.qc");
    }

    void writesNoFilesWhenCancelled() {
        const auto qc = QcProject().writeTo(*m_directory);
        const auto before = m_directory->takeSnapshot();
        const std::stop_source stop;
        stop.request_stop();
        const Request request{"proportions.generate", std::format(R"({{"paths": "{}"}})", formatPath(qc))};
        RT_COMPARE_TEXT(getRejectionCode(runCommand(m_session, request, {stop.get_token()})), "job.cancelled");
        QCOMPARE(m_directory->takeSnapshot(), before);
    }

    void keepsSettingsOfMissingModel() {
        openQc();
        runCommand(m_session, {"proportions.set_reference", R"({"asset_id": 1, "reference": "gmod_zombie"})"});
        QVERIFY(m_session.hasUnsavedChanges());
        runCommand(m_session, createPathRequest("project.save", m_directory->getPath("work.rigtailor")));
        QVERIFY(!m_session.hasUnsavedChanges());
        fs::remove(m_directory->getPath("model.qc"));
        Session reopened;
        const Request open = createPathRequest("project.open", m_directory->getPath("work.rigtailor"));
        QVERIFY(findByCode(runCommand(reopened, open).diagnostics, "project.model-missing"));
        RT_COMPARE_TEXT(reopened.project().find(1)->reference, "gmod_zombie");
    }

    void registersUniqueDocumentedCommands() {
        std::set<std::string> names;
        for (const Command& command : getCommands()) {
            QVERIFY2(names.insert(command.name).second && !command.summary.empty(), command.name.c_str());
            QVERIFY(std::ranges::none_of(command.arguments.children, &std::string::empty, &Schema::help));
        }
    }
};

RT_TEST_CLASS(SessionTest);

}  // namespace rigtailor::test

#include "SessionTest.moc"
