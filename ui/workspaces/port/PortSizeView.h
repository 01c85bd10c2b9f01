#pragma once

#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/port/PortController.h"

namespace rigtailor::ui::workspaces {

/// The input model at the selected height, beside the stock skeleton. It needs no plan, so it is available at once.
class PortSizeView {
public:
    PortSizeView(const EditorContext& context, const PortController& controller)
        : m_context(context), m_controller(controller) {}

    /// Loads the stock skeleton of the controller's animation set. Call it after each change of the controller.
    void updateStockModel();

    /// Returns the height of the stock character in Source units.
    double getStockHeight() const;
    ViewportContent buildContent() const;

private:
    const EditorContext& m_context;
    const PortController& m_controller;
    std::string_view m_stockId;
    std::shared_ptr<const Model> m_stock;
    ModelBounds m_stockBounds;
};

}  // namespace rigtailor::ui::workspaces
