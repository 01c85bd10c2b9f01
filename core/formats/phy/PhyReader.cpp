#include "core/formats/phy/PhyReader.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/keyvalues/KeyValues.h"
#include "core/formats/studio/ByteReader.h"
#include "core/formats/studio/StudioSkeleton.h"

#include <unordered_map>

namespace rigtailor::phy {
namespace {

using keyvalues::KeyValue;

constexpr int fileHeaderBytes = 16;
constexpr int treeNodeBytes = 28;
constexpr int hullRecordBytes = 16;  ///< The size of a hull's header, of a triangle and of a point.

Diagnostic makePhyError(const fs::path& file, std::string_view cause) {
    return makeError("phy.malformed", {file},
                     "The collision model cannot be read: {}. Copy the model again, or compile it again.", cause);
}

/// Reads one solid: a binary tree of bounding spheres whose leaves are convex hulls.
class SolidParser {
public:
    explicit SolidParser(std::string_view bytes)
        : m_reader(bytes), m_surfaceOffset(bytes.starts_with("VPHY") ? 28 : 0), m_remainingByteCount(m_reader.size()) {}

    /// Returns `std::nullopt` if the solid is malformed.
    std::optional<std::vector<PhyHull>> parseHulls() {
        std::vector<PhyHull> hulls;
        std::vector<std::int64_t> pendingNodes{m_surfaceOffset + readInt(m_surfaceOffset + 32)};
        while (!pendingNodes.empty() && reserveBytes(treeNodeBytes)) {
            const std::int64_t node = pendingNodes.back();
            pendingNodes.pop_back();
            if (const int rightChild = readInt(node); rightChild != 0) {
                pendingNodes.append_range(std::array{node + rightChild, node + treeNodeBytes});
            } else {
                hulls.push_back(parseHull(node + readInt(node + 4)));
            }
        }
        return isValid() ? std::optional(std::move(hulls)) : std::nullopt;
    }

private:
    int readInt(std::int64_t offset) { return m_reader.readValue<std::int32_t>(offset); }
    bool isValid() const { return !m_reader.hasFailed() && m_remainingByteCount >= 0 && m_isFinite; }

    /// Valid records do not overlap. Counting their bytes ends cycles and keeps the time linear in the solid's size.
    bool reserveBytes(int byteCount) {
        m_remainingByteCount -= byteCount;
        return isValid();
    }

    PhyHull parseHull(std::int64_t header) {
        const std::int64_t points = header + readInt(header);
        const int triangleCount = m_reader.readValue<std::uint16_t>(header + 12);
        PhyHull hull;
        // The hulls of a solid may share one array of points.
        std::unordered_map<std::int64_t, std::uint32_t> verticesByPoint;
        for (std::int64_t triangle = 0; triangle < triangleCount && reserveBytes(hullRecordBytes); ++triangle) {
            for (const int edgeOffset : {4, 8, 12}) {
                const std::int64_t point =
                    m_reader.readValue<std::uint16_t>(header + hullRecordBytes * (triangle + 1) + edgeOffset);
                const auto [entry, isNew] = verticesByPoint.try_emplace(point, hull.positions.size());
                if (isNew) {
                    hull.positions.push_back(readPoint(points + hullRecordBytes * point));
                }
                hull.indices.push_back(entry->second);
            }
        }
        return hull;
    }

    /// The physics engine uses meters, with Y down.
    Vector3f readPoint(std::int64_t offset) {
        const auto [x, y, z] = m_reader.readValue<std::array<float, 3>>(offset);
        const Vector3f position = Vector3f(x, z, -y) / static_cast<float>(studio::metersPerSourceUnit);
        m_isFinite = m_isFinite && position.allFinite();
        return position;
    }

    studio::ByteReader m_reader;
    std::int64_t m_surfaceOffset;
    std::int64_t m_remainingByteCount;
    bool m_isFinite = true;
};

Status addTextBlock(const KeyValue& block, const fs::path& file, PhyFile& phy) {
    const auto readNumber = [&](const std::string& key) { return parseNumber(block.getChild(key).value).value_or(0); };
    const auto readSolidIndex = [&](const char* key) -> Result<size_t> {
        const std::string& text = block.getChild(key).value;
        if (const int index = parseInteger(text).value_or(-1); index >= 0 && index < std::ssize(phy.solids)) {
            return index;
        }
        return makePhyError(file, std::format("'{}' is '{}', and the solid count is {}", key, text, phy.solids.size()));
    };
    if (equalsIgnoringCase(block.key, "solid")) {
        RT_TRY(const size_t index, readSolidIndex("index"));
        PhySolid& solid = phy.solids[index];
        solid.name = block.getChild("name").value;
        solid.surfaceProperty = block.getChild("surfaceprop").value;
        solid.mass = readNumber("mass");
    } else if (equalsIgnoringCase(block.key, "ragdollconstraint")) {
        PhyJoint& joint = phy.joints.emplace_back();
        RT_TRY(joint.parentSolid, readSolidIndex("parent"));
        RT_TRY(joint.childSolid, readSolidIndex("child"));
        for (int axis = 0; axis < 3; ++axis) {
            const std::string prefix(1, "xyz"[axis]);
            joint.minDegrees[axis] = readNumber(prefix + "min");
            joint.maxDegrees[axis] = readNumber(prefix + "max");
            joint.friction[axis] = readNumber(prefix + "friction");
        }
    }
    return {};
}

}  // namespace

Result<PhyFile> parsePhy(std::string_view bytes, const fs::path& file) {
    studio::ByteReader reader(bytes);
    const auto [headerBytes, identifier, solidCount, checksum] = reader.readValue<std::array<std::int32_t, 4>>(0);
    if (headerBytes != fileHeaderBytes || solidCount < 0) {
        return makePhyError(file, "it has no PHY header");
    }
    RT_CHECK(checkLimit(solidLimit, solidCount, {file}));
    PhyFile phy{.checksum = checksum};
    std::int64_t offset = fileHeaderBytes;
    for (int index = 0; index < solidCount; ++index) {
        const auto solidBytes = reader.readValue<std::int32_t>(offset);
        offset += sizeof(solidBytes);
        if (solidBytes <= 0 || !reader.checkRange(offset, solidBytes, 1)) {
            return makePhyError(file, std::format("it ends inside solid {} of {}", index, solidCount));
        }
        std::optional<std::vector<PhyHull>> hulls = SolidParser(bytes.substr(offset, solidBytes)).parseHulls();
        if (!hulls) {
            return makePhyError(file, std::format("the hulls of solid {} are malformed", index));
        }
        phy.solids.push_back({.hulls = *std::move(hulls)});
        offset += solidBytes;
    }
    const Result<KeyValue> text = keyvalues::parseKeyValues(bytes.substr(offset), file);
    if (!text) {
        return makePhyError(file, "its text section is malformed");
    }
    for (const KeyValue& block : text->children) {
        RT_CHECK(addTextBlock(block, file, phy));
    }
    return phy;
}

}  // namespace rigtailor::phy
