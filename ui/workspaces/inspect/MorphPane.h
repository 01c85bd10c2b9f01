#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

#include <QGridLayout>

namespace rigtailor::ui::workspaces {

/// Shows one slider per morph name of the selected model. Morphs with the same name share a slider.
class MorphPane : public QWidget {
    Q_OBJECT
public:
    explicit MorphPane(EditorContext& context);

private:
    void syncWithSelection();
    void rebuildSliders();
    void addSlider(QGridLayout& grid, const Morph& morph);

    EditorContext& m_context;
    std::shared_ptr<const Model> m_model;
    QScrollArea* m_area;
};

}  // namespace rigtailor::ui::workspaces
