#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/garment/GarmentController.h"

namespace rigtailor::ui::workspaces {

/// Selects the base body, the target body and the shape weights.
class BodyPane : public QWidget {
    Q_OBJECT
public:
    BodyPane(EditorContext& context, GarmentController& controller);

private:
    void updatePanel();
    void populateBodyList();
    void createSliders();
    void setRole(AssetId model, garment::GarmentRole role);

    EditorContext& m_context;
    GarmentController& m_controller;
    QComboBox* m_body;
    QComboBox* m_target;
    QScrollArea* m_shapeArea;
    widgets::SettingsForm<garment::ShapeWeights>* m_sliders = nullptr;
    std::vector<std::tuple<std::string, double, double>> m_sliderRanges;
};

}  // namespace rigtailor::ui::workspaces
