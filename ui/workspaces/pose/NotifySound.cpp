#include "ui/workspaces/pose/NotifySound.h"

#include <QCoreApplication>
#include <QDir>
#include <QLibrary>
#include <QProcess>
#include <QStandardPaths>

namespace rigtailor::ui::workspaces {
namespace {

bool startSystemPlayer(const QString& absolutePath) {
#ifdef Q_OS_WIN
    constexpr unsigned playFlags = 0x20003;  // SND_FILENAME | SND_NODEFAULT | SND_ASYNC
    using SoundFunction = int(__stdcall*)(const ushort*, void*, unsigned);
    const auto play = reinterpret_cast<SoundFunction>(QLibrary::resolve("winmm", "PlaySoundW"));
    return play != nullptr && play(QDir::toNativeSeparators(absolutePath).utf16(), nullptr, playFlags) != 0;
#else
    for (const char* name : {"pw-play", "paplay", "aplay", "afplay"}) {
        if (const QString program = QStandardPaths::findExecutable(name); !program.isEmpty()) {
            return QProcess::startDetached(program, {absolutePath});
        }
    }
    return false;
#endif
}

}  // namespace

QString playSoundFile(const QString& path) {
    const QFileInfo info(path);
    QFile file(path);
    if (!info.isFile() || !file.open(QIODevice::ReadOnly)) {
        return QCoreApplication::translate("NotifySound", "Its sound %1 cannot be opened.").arg(info.fileName());
    }
    // Some players treat other files as raw samples, which produces loud noise.
    if (const QByteArray header = file.read(12); !header.startsWith("RIFF") || !header.endsWith("WAVE")) {
        return QCoreApplication::translate("NotifySound", "Its sound %1 is not a WAV file.").arg(info.fileName());
    }
    const bool hasStarted = startSystemPlayer(info.absoluteFilePath());
    return hasStarted ? "" : QCoreApplication::translate("NotifySound", "This system has no player for its sound.");
}

}  // namespace rigtailor::ui::workspaces
