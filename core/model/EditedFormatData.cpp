#include "core/model/EditedFormatData.h"

namespace rigtailor::inline model {

const EditedFormatData& getRecordedEdits(const FormatDataPointer& data) {
    static const EditedFormatData unedited{};
    const auto* edited = dynamic_cast<const EditedFormatData*>(data.get());
    return edited != nullptr ? *edited : unedited;
}

EditedFormatData* detachRecordedEdits(FormatDataPointer& data) {
    if (data == nullptr || data->format != FileFormat::Gltf) {
        return nullptr;
    }
    const auto edited = std::make_shared<EditedFormatData>(getRecordedEdits(data));
    if (edited->original == nullptr) {
        edited->format = data->format;
        edited->features = data->features;
        edited->original = data;
    }
    data = edited;
    return edited.get();
}

}  // namespace rigtailor::inline model
