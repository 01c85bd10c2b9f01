#pragma once

#include "core/operations/retarget/RetargetOperations.h"
#include "ui/session/AsyncValue.h"
#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

/// The source and target models and their evaluation, which is updated whenever either changes.
class RetargetController : public QObject {
    Q_OBJECT
public:
    enum class State { NeedsModels, Evaluating, Cancelled, Failed, Evaluated };

    RetargetController(EditorContext& context, QObject* parent);

    /// The project's selection. By default, the source is the first model with more than half the maximum clip count,
    /// and the target is the last other model.
    const operations::RetargetInput& source() const { return m_inputs.source; }
    const operations::RetargetInput& target() const { return m_inputs.target; }
    AssetId sourceId() const { return source().settings.id; }
    AssetId targetId() const { return target().settings.id; }
    /// Whether the document has reloaded or closed either model since the last `changed` signal.
    bool hasStaleAssets() const;

    State state() const;
    /// `error` and `findFailedModel` require the `Failed` state. The latter returns the model whose map failed.
    const Diagnostic& error() const { return m_evaluation.response().diagnostics.back(); }
    AssetId findFailedModel() const { return error().location.file == target().asset->path ? targetId() : sourceId(); }

    /// Returns the evaluation, or null. During reevaluation of the same two files, returns the previous result.
    const std::shared_ptr<const operations::EvaluatedLibrary>& library() const { return m_evaluation.response().reply; }
    /// Returns the source's clips at the selected frame rate, so that timeline frames match those in diagnostics.
    TimelineSource getTimelineSource() const;
    /// Returns the timeline's clip index, or -1, in which case `getSourceClip` and `getTargetClip` return null.
    int getClipIndex() const;
    const Clip* getSourceClip() const;
    const retarget::RetargetedClip* getTargetClip() const;
    /// Returns the evaluated frame nearest to the playhead.
    int getFrameIndex() const;

    /// Evaluation is deferred while `isActive` is false.
    void setActive(bool isActive);
    void startEvaluation();

    /// Adds the source and target IDs to `arguments`, unless they are already present.
    operations::RetargetPairArguments addModelIds(operations::RetargetPairArguments arguments) const;
    /// Stores `arguments` for the current source and target, as one undo step.
    void storeSettings(operations::SetRetargetArguments arguments);

signals:
    void changed();
    void clipSelected();

private:
    void syncWithDocument();
    void syncWithPlayback();
    void finishEvaluation();

    EditorContext& m_context;
    operations::RetargetInputs m_inputs;
    AsyncValue<operations::RetargetInputs, operations::EvaluatedLibrary> m_evaluation;  ///< Has no key while deferred.
    int m_defaultClip = 0;
    int m_lastClipIndex = -1;
    bool m_isActive = false;
    bool m_isFirstEvaluation = false;
};

}  // namespace rigtailor::ui::workspaces
