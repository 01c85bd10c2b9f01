#include "ui/session/QtText.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"

#include <QDir>

namespace rigtailor::ui {

QString toQString(std::string_view bytes) {
    return QString::fromUtf8(QByteArrayView(bytes));
}

QString toQtPath(const fs::path& path) {
    return toQString(formatPath(path));
}

fs::path toFsPath(const QString& text) {
    return parsePath(text.toStdString());
}

QString formatNativePath(const fs::path& path) {
    return QDir::toNativeSeparators(toQtPath(path));
}

QString formatFileName(const fs::path& path) {
    return toQtPath(path.has_filename() ? path.filename() : path.parent_path().filename());
}

QString formatLocation(const SourceLocation& location) {
    const QString name = formatFileName(location.file);
    return location.line > 0 && !name.isEmpty() ? name + ':' + QString::number(location.line) : name;
}

QString formatForClipboard(const Diagnostics& diagnostics) {
    QStringList lines;
    for (const Diagnostic& diagnostic : diagnostics) {
        lines << toQString(formatDiagnostic(diagnostic));
    }
    return lines.join('\n');
}

QString formatCountLabel(size_t count, const QString& singular, const QString& plural) {
    return count == 1 ? singular : plural.arg(count);
}

QString formatQNumber(double value, int decimals) {
    return toQString(formatFixed(value, decimals));
}

}  // namespace rigtailor::ui
