#include "ui/workspaces/port/PortSizeView.h"

#include "core/builtin/Mannequin.h"
#include "core/source/ModelConversion.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

void PortSizeView::updateStockModel() {
    const PlannedPort* port = m_controller.findPlan();
    const std::string_view stockId =
        port != nullptr ? port->plan.referenceId : m_controller.options().animations.referenceId;
    if (std::exchange(m_stockId, stockId) != stockId) {
        Model stock = source::toModel({.bones = source::loadStockSkeleton(*source::findStockSet(stockId))},
                                      FileFormat::Reference);
        builtin::addMannequin(stock);
        m_stockBounds = computeModelBounds(stock);
        m_stock = std::make_shared<const Model>(std::move(stock));
    }
}

double PortSizeView::getStockHeight() const {
    return std::round(m_stockBounds.boundsInModel.max().y() / studio::metersPerSourceUnit);
}

ViewportContent PortSizeView::buildContent() const {
    const AssetId id = m_context.selection.model();
    const PortAnalysis& input = m_controller.analysis();
    render::ModelInstance instance = m_context.viewState.createBindInstance(id);
    ViewportContent content;
    if (!input.character || input.asset->model != m_context.selectedModel()) {
        content.addInstance(id, std::move(instance), m_context.viewState.getBounds(id));
        return content;
    }
    const double height = m_controller.getSelectedHeight();
    instance.modelFromBone = toModelSpace(input.asset->model->skeleton, input.character->pose);
    instance.worldFromModel =
        Eigen::Scaling(static_cast<float>(height / input.character->heightInUnits)) * input.character->uprightFromModel;
    instance.caption = PortController::tr("%1 units").arg(formatQNumber(height, 1));
    content.framingKey = instance.caption;
    const Vector3f facing = instance.worldFromModel.linear().inverse() * Vector3f::UnitZ();
    content.addInstance(id, std::move(instance), {m_context.viewState.getBounds(id).boundsInModel, facing});
    render::ModelInstance ghost{.model = m_stock, .style = render::InstanceStyle::Ghost};
    ghost.caption = PortController::tr("Reference skeleton");
    content.appendToRow(0, std::move(ghost), m_stockBounds);
    return content;
}

}  // namespace rigtailor::ui::workspaces
