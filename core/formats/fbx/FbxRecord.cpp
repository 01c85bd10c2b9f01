#include "core/formats/fbx/FbxRecord.h"

#include "core/base/TextEncoding.h"

#include <algorithm>

namespace rigtailor::fbx {
namespace {

bool hasValueOfType(const FbxRecord& record, size_t index, FbxValue::Type type) {
    return index < record.values.size() && record.values[index].type == type;
}

}  // namespace

const FbxRecord& FbxRecord::operator[](std::string_view childName) const {
    static constexpr FbxRecord emptyRecord;
    const auto found = std::ranges::find(children, childName, &FbxRecord::name);
    return found == children.end() ? emptyRecord : *found;
}

std::optional<double> FbxRecord::getNumber(size_t index) const {
    return hasValueOfType(*this, index, FbxValue::Type::Real) ? values[index].real
                                                              : std::optional<double>(getInteger(index));
}

std::optional<std::int64_t> FbxRecord::getInteger(size_t index) const {
    return hasValueOfType(*this, index, FbxValue::Type::Integer) ? std::optional(values[index].integer) : std::nullopt;
}

std::string_view FbxRecord::getString(size_t index) const {
    return hasValueOfType(*this, index, FbxValue::Type::String)
               ? std::string_view(values[index].text, values[index].textSize)
               : std::string_view();
}

const FbxArray* FbxRecord::getArray() const {
    return hasValueOfType(*this, 0, FbxValue::Type::Array) ? values[0].array : nullptr;
}

char FbxRecord::getCharacter(size_t index) const {
    const std::string_view text = getString(index);
    return text.empty() ? static_cast<char>(getInteger(index).value_or(0)) : text[0];
}

SourceLocation locateTextOffset(const fs::path& file, std::string_view text, size_t offset) {
    return {file, 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), detectLineEnding(text).back()))};
}

Diagnostic makeMalformedFbxError(SourceLocation location, std::string_view cause) {
    return makeError("fbx.damaged", std::move(location), "The file is malformed: {}. Export it again.", cause);
}

Diagnostic makeTruncatedFbxError(SourceLocation location) {
    return makeError("fbx.truncated", std::move(location), "The file is truncated. Copy or export it again.");
}

}  // namespace rigtailor::fbx
