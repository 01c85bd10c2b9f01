#pragma once

#include "ui/render/ViewInput.h"
#include "ui/workspaces/garment/GarmentController.h"

#include <QTimer>
#include <QWidget>

namespace rigtailor::ui::workspaces {

struct BrushSettings {
    float rigidity = 1;
    float radiusInCentimeters = 6;

    static const Schema& getSchema();
};

/// The brush settings and the stroke in progress. A stroke paints only the object on which it starts.
class RigidityBrush : public QWidget {
    Q_OBJECT
public:
    RigidityBrush(EditorContext& context, GarmentController& controller);

    float getRadius() const { return m_settings.radiusInCentimeters / 100; }

    /// `dab.mesh` is an object index in the garment binding.
    void addDab(const render::BrushDab& dab);
    void finishStroke();
    void cancelStroke();

signals:
    void radiusChanged();

private:
    bool isStrokeValid() const;
    void previewStroke();

    EditorContext& m_context;
    GarmentController& m_controller;
    BrushSettings m_settings;
    QTimer m_previewTimer;
    garment::RigidityStroke m_stroke;
    std::shared_ptr<const operations::BoundGarmentSetup> m_boundSetup;
    size_t m_objectIndex = 0;
};

}  // namespace rigtailor::ui::workspaces
