#pragma once

#include "ui/session/EditorContext.h"

#include <QComboBox>
#include <QScrollArea>

namespace rigtailor::ui::widgets {

/// Shows a combo box for each body group of the selected model with two or more submodels. Hidden if there are none.
class BodyGroupPicker : public QWidget {
    Q_OBJECT
public:
    explicit BodyGroupPicker(EditorContext& context);

private:
    void refresh();
    void rebuild();

    EditorContext& m_context;
    QScrollArea* m_area;
    std::shared_ptr<const Model> m_model;
    std::vector<std::pair<std::string, QComboBox*>> m_boxes;
};

}  // namespace rigtailor::ui::widgets
