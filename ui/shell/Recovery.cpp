#include "ui/shell/Recovery.h"

#include "core/operations/ProjectOperations.h"
#include "core/project/ProjectFile.h"
#include "ui/session/QtText.h"
#include "ui/shell/UserFiles.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace rigtailor::ui::shell {
namespace {

QDir getRecoveryDirectory() {
    return toQtPath(getUserDataDirectory() / "recovery");
}

/// Returns the path of the sidecar file that stores the original project path of `copy`.
QString getOriginFilePath(const QString& copy) {
    return copy + ".origin";
}

QString readOriginPath(const QString& copy) {
    QFile file(getOriginFilePath(copy));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void removeCopy(const QString& copy) {
    QFile::remove(copy);
    QFile::remove(getOriginFilePath(copy));
}

}  // namespace

Recovery::Recovery(EditorContext& context, std::function<bool()> confirmReplace)
    : widgets::MessageBar("recovery"), m_context(context), m_confirmReplace(std::move(confirmReplace)) {
    startNewCopy();
    QPushButton* recoverButton = widgets::createButton("recover", tr("Recover"));
    QPushButton* discardButton = widgets::createButton("discardRecovery", tr("Discard"));
    addButton(recoverButton);
    addButton(discardButton);
    connect(recoverButton, &QPushButton::clicked, this, &Recovery::recoverProject);
    connect(discardButton, &QPushButton::clicked, this, &Recovery::discardOrphanedCopy);
    connect(&context.document, &Document::changed, this, &Recovery::writeCopy);
    connect(&context.document, &Document::aboutToReplaceUnsavedProject, this, [this] {
        startNewCopy();
        promptForOrphanedCopy();
    });
}

Recovery::~Recovery() {
    removeCopy(m_copyPath);
}

/// Unlocks any current copy without deleting it.
void Recovery::startNewCopy() {
    const QString name = QUuid::createUuid().toString(QUuid::Id128) + toQString(projectExtension);
    m_copyPath = getRecoveryDirectory().filePath(name);
    m_lock.emplace(m_copyPath + ".lock");
}

void Recovery::writeCopy() {
    const Document& document = m_context.document;
    if (!document.hasUnsavedWork()) {
        removeCopy(m_copyPath);
        return;
    }
    if (!m_lock->isLocked() && getRecoveryDirectory().mkpath(".")) {
        m_lock->tryLock(0);
    }
    const fs::path copy = toFsPath(m_copyPath);
    const std::string origin = toQtPath(document.session().projectFile()).toStdString();
    const auto written = commitFiles({{copy, serializeProject(document.project(), copy), Backup::None},
                                      {toFsPath(getOriginFilePath(m_copyPath)), origin, Backup::None}});
    if (!written) {
        emit m_context.statusPosted(
            tr("No recovery copy could be kept, so save often. %1").arg(toQString(written.error().message)));
    }
}

void Recovery::promptForOrphanedCopy() {
    hide();
    m_orphanLock.reset();
    for (const QFileInfo& copy :
         getRecoveryDirectory().entryInfoList({'*' + toQString(projectExtension)}, QDir::Files, QDir::Time)) {
        m_orphanPath = copy.filePath();
        m_orphanLock.emplace(m_orphanPath + ".lock");
        m_orphanLock->setStaleLockTime(0);  // The lock is stale only after its process exits, regardless of age.
        if (m_orphanLock->tryLock(0)) {
            const QString origin = readOriginPath(m_orphanPath);
            const bool isOutdated = !origin.isEmpty() && QFileInfo(origin).lastModified() > copy.lastModified();
            showMessage(Severity::Warning, tr("Unsaved work can be recovered"),
                        (isOutdated ? tr("A copy of %1 was kept on %2. The project's own file has changed since.")
                                    : tr("A copy of %1 was kept on %2."))
                            .arg(origin.isEmpty() ? tr("an untitled project") : formatFileName(toFsPath(origin)),
                                 QLocale().toString(copy.lastModified(), QLocale::ShortFormat)));
            return;
        }
    }
}

void Recovery::recoverProject() {
    if (!m_confirmReplace()) {
        return;
    }
    const operations::OpenProjectArguments arguments{.path = toFsPath(m_orphanPath),
                                                     .isRecovery = true,
                                                     .originalPath = toFsPath(readOriginPath(m_orphanPath)),
                                                     .replacement = {.discardsUnsavedChanges = true}};
    if (!m_context.document.run(operations::openProject, arguments).isError()) {
        discardOrphanedCopy();
    }
}

void Recovery::discardOrphanedCopy() {
    removeCopy(m_orphanPath);
    promptForOrphanedCopy();
}

}  // namespace rigtailor::ui::shell
