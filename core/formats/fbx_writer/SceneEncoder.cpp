#include "core/formats/fbx_writer/SceneEncoder.h"

#include "core/formats/common/ExportNames.h"

#include <array>

namespace rigtailor::fbx::writer {

ObjectId SceneEncoder::beginObject(std::string_view type, std::string_view className, std::string_view name,
                                   std::string_view subclass) {
    ++m_objectCounts[type];
    ++m_lastId;
    beginRecord(type, m_lastId, std::string(name).append("\0\1", 2).append(className), subclass);
    return m_lastId;
}

void SceneEncoder::connectObjects(ObjectId source, ObjectId destination, std::string_view property) {
    if (property.empty()) {
        m_connections.writeRecord("C", "OO", source, destination);
    } else {
        m_connections.writeRecord("C", "OP", source, destination, property);
    }
}

void SceneEncoder::moveSectionsTo(RecordEncoder& file) && {
    m_objectCounts["GlobalSettings"] = 1;
    int totalCount = 0;
    for (const auto& [type, count] : m_objectCounts) {
        totalCount += count;
    }
    file.beginRecord("Definitions");
    file.writeRecord("Version", 100);
    file.writeRecord("Count", totalCount);
    for (const auto& [type, count] : m_objectCounts) {
        file.beginRecord("ObjectType", type);
        file.writeRecord("Count", count);
        file.endRecord();
    }
    file.endRecord();
    file.beginRecord("Objects");
    file.appendRecords(std::move(static_cast<RecordEncoder&>(*this)));
    file.endRecord();
    file.beginRecord("Connections");
    file.appendRecords(std::move(m_connections));
    file.endRecord();
}

std::vector<std::string> makeObjectNames(std::vector<std::string> names, std::string_view fallback) {
    constexpr std::array<std::string_view, 1> forbidden{"::"};
    for (std::string& name : names) {
        name = formats::sanitizeExportName(name, fallback, forbidden);
    }
    formats::deduplicateExportNames(names);
    return names;
}

std::vector<double> toFileMatrix(const Affine3f& transform) {
    std::vector<double> values(transform.data(), transform.data() + 16);
    for (size_t index = 12; index < 15; ++index) {
        values[index] *= centimetersPerMeter;
    }
    return values;
}

}  // namespace rigtailor::fbx::writer
