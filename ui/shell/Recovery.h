#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/MessageBar.h"

#include <QLockFile>

namespace rigtailor::ui::shell {

/// Maintains a recovery copy while the project has unsaved changes, and prompts for copies orphaned by a crash or by a
/// script that replaced the project. A lock file per copy distinguishes orphaned copies from those in use.
class Recovery : public widgets::MessageBar {
    Q_OBJECT
public:
    /// `confirmReplace` is called before a copy replaces the current project.
    Recovery(EditorContext& context, std::function<bool()> confirmReplace);
    ~Recovery() override;

    /// Shows the bar if an orphaned copy exists.
    void promptForOrphanedCopy();

private:
    void startNewCopy();
    void writeCopy();
    void recoverProject();
    void discardOrphanedCopy();

    EditorContext& m_context;
    std::function<bool()> m_confirmReplace;
    QString m_copyPath;
    std::optional<QLockFile> m_lock;
    QString m_orphanPath;
    std::optional<QLockFile> m_orphanLock;
};

}  // namespace rigtailor::ui::shell
