#pragma once

#include "core/editing/weights/WeightEdits.h"
#include "ui/render/ViewInput.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/inspect/RigEditor.h"

#include <QTimer>

namespace rigtailor::ui::workspaces {

enum class WeightBrushMode { Add, Subtract, Smooth };

struct WeightBrushSettings {
    WeightBrushMode mode = WeightBrushMode::Add;
    float radiusInCentimeters = 5;
    float weight = 1;

    static const Schema& getSchema();
};

/// The weight brush and its settings. It paints the active bone, and appends each stroke as one undo step. Strokes are
/// stored in the bind pose, whichever pose is displayed.
class WeightPainter : public QWidget {
    Q_OBJECT
public:
    explicit WeightPainter(RigEditor& editor);

    /// Adds the brush, the weight colors and their legend for the selected model, which is `list.instances[instance]`.
    /// Requires an active bone.
    void addToDrawList(render::DrawList& list, int instance);

    void addDab(const render::BrushDab& dab);
    void finishStroke();
    void cancelStroke();

signals:
    void redrawRequested();

private:
    /// The state for one version of the model. It outlives that version while strokes on it are unfinished, unless
    /// another model is selected or the bone or vertex indices change.
    struct PaintState {
        AssetId modelId = 0;
        std::shared_ptr<const RigAnalysis> rig;
        std::optional<editing::WeightBrush> brush;           ///< Created by the first dab.
        std::map<int, std::vector<Vector3f>> bindPositions;  ///< By mesh, once it is painted.
        BoneIndex coloredBone = noBone;
        std::vector<render::VertexValues> colors;           ///< By mesh.
        std::vector<editing::WeightChange> pendingChanges;  ///< Not yet in `colors`.
    };

    void updateState();
    void updateColors();
    void beginStroke(Qt::KeyboardModifiers modifiers);
    Vector3f computeBindPoint(const render::SurfacePoint& point);
    editing::EditStack createEdits() const;

    RigEditor& m_editor;
    widgets::SettingsForm<WeightBrushSettings>* m_form = new widgets::SettingsForm<WeightBrushSettings>;
    WeightBrushSettings m_settings;
    PaintState m_state;
    BoneIndex m_strokeBone = noBone;  ///< `noBone` between strokes.
    bool m_hasChangedWeights = false;
    int m_queuedStrokeCount = 0;
    QTimer m_redrawTimer;
};

}  // namespace rigtailor::ui::workspaces
