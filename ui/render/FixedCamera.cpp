#include "ui/render/FixedCamera.h"

namespace rigtailor::render {
namespace {

struct FixedCameraData : FormatData {
    Camera camera;
};

}  // namespace

ModelInstance createFixedCameraInstance(const Camera& camera) {
    auto data = std::make_shared<FixedCameraData>();
    data->camera = camera;
    return {.model = std::make_shared<const Model>(Model{.formatData = std::move(data)})};
}

std::optional<Camera> findFixedCamera(const DrawList& list) {
    for (const ModelInstance& instance : list.instances) {
        if (const auto* data =
                instance.model ? dynamic_cast<const FixedCameraData*>(instance.model->formatData.get()) : nullptr) {
            return data->camera;
        }
    }
    return std::nullopt;
}

}  // namespace rigtailor::render
