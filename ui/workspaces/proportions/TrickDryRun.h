#pragma once

#include "core/source/trick/TrickPlan.h"
#include "ui/session/AsyncValue.h"
#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

/// Caches a dry run of the trick for the selected QC, and repeats it when the QC or its settings change.
class TrickDryRun : public QObject {
    Q_OBJECT
public:
    explicit TrickDryRun(EditorContext& context);

    /// 0 unless the selected model is a loaded QC.
    AssetId qcId() const { return m_plan.key() ? m_plan.key()->id : 0; }

    /// Null until a run for this QC succeeds. The previous plan and result remain during a rerun.
    const source::TrickPlan* plan() const { return m_plan.value(); }
    const operations::OperationResult& result() const { return m_plan.response(); }
    bool hasFailed() const { return result().isError() && !result().wasCancelled; }
    bool isRunning() const { return m_plan.isRunning(); }

    /// Whether the files on disk already match the plan, if the QC's trick has `state`.
    bool areFilesUnchanged(source::TrickState state) const;

    /// Call after a change that the document does not track, such as newly written files. Requires a QC.
    void restartDryRun();

signals:
    void changed();

private:
    struct CacheKey {
        AssetId id = 0;
        std::shared_ptr<const Asset> asset;
        std::string reference;
        source::TrickTuning tuning;

        bool operator==(const CacheKey&) const = default;
    };

    static Result<source::TrickPlan> computePlan(operations::Context& context, const CacheKey& key);
    void syncWithSelection();

    EditorContext& m_context;
    AsyncValue<CacheKey, source::TrickPlan> m_plan{m_context.document, computePlan, [this] { emit changed(); }};
};

}  // namespace rigtailor::ui::workspaces
