#include "ui/shell/Manual.h"

#include "ui/session/QtText.h"

#include <QDesktopServices>
#include <QDir>
#include <QUrl>

namespace rigtailor::ui::shell {

QString findManual(const QString& programDirectory) {
    for (const char* relativePath : {".", "../share/doc/rigtailor", "../..", "../../.."}) {
        const QDir directory(QDir::cleanPath(QDir(programDirectory).filePath(relativePath)));
        for (const QString& suffix : QStringList{".html", ".md"}) {
            // Any directory may contain a README, so also require a RigTailor page.
            if (directory.exists("README" + suffix) && directory.exists("docs/proportions" + suffix)) {
                return directory.filePath("README" + suffix);
            }
        }
    }
    return {};
}

void openManual(EditorContext& context, const QString& programDirectory) {
    const auto reportFailure = [&context](const char* code, const QString& message) {
        emit context.errorReported(QObject::tr("The manual could not be opened"),
                                   makeError(code, {}, message.toStdString()));
    };
    const QString page = findManual(programDirectory);
    const QString path = formatNativePath(toFsPath(page));
    if (page.isEmpty()) {
        reportFailure("manual.missing",
                      QObject::tr("Its README and docs directory are neither in %1 nor in ../share/doc/rigtailor from "
                                  "there. Extract the complete zip, or reinstall RigTailor.")
                          .arg(formatNativePath(toFsPath(programDirectory))));
    } else if (QDesktopServices::openUrl(QUrl::fromLocalFile(page))) {
        // Also display `path`, because `openUrl` can succeed without launching a viewer.
        emit context.statusPosted(QObject::tr("The manual starts at %1").arg(path));
    } else {
        reportFailure("manual.no-viewer",
                      QObject::tr("No viewer could be started. Open %1 in a browser or a text editor.").arg(path));
    }
}

}  // namespace rigtailor::ui::shell
