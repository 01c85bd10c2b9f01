#include "core/formats/fbx/FbxKeys.h"

namespace rigtailor::fbx {
namespace {

Diagnostic makeInvalidKeysError(const FbxDocument& document) {
    return makeMalformedFbxError(document.location,
                                 "an animation curve has keys that are missing, out of order or not numbers");
}

struct Version6Key {
    double ticks = 0;
    float value = 0;
    FbxKeyAttributes attributes;
};

/// Reads the "Key" record of FBX 6: for each key a time, a value, and mode letters that are followed by their numbers.
class Version6KeyReader {
public:
    explicit Version6KeyReader(const FbxRecord& curve)
        : m_record(curve["Key"]), m_hasAutoWeights(curve["KeyVer"].getInteger().value_or(4005) >= 4005) {}

    /// Returns `field` of each key.
    template <class T>
    Result<std::vector<T>> readField(T Version6Key::* field, const FbxDocument& document) && {
        std::vector<T> result;
        while (m_index < m_record.values.size() && m_isValid) {
            result.push_back(readKey().*field);
        }
        if (!m_isValid) {
            return makeInvalidKeysError(document);
        }
        return result;
    }

private:
    double readNumber() {
        const std::optional<double> number = m_record.getNumber(m_index++);
        m_isValid &= number.has_value();
        return number.value_or(0);
    }

    /// Returns 0, and consumes nothing, if the next value is not one of `letters`.
    char acceptLetter(std::string_view letters) {
        const char letter = m_record.getCharacter(m_index);
        const bool isNext = letters.contains(letter) && m_record.getInteger(m_index).value_or(letter) == letter;
        m_index += isNext ? 1 : 0;
        return isNext ? letter : '\0';
    }

    Version6Key readKey() {
        Version6Key key{readNumber(), static_cast<float>(readNumber())};
        const char interpolation = acceptLetter("CLU");
        m_isValid &= interpolation != 0;
        if (interpolation == 'C') {
            key.attributes.flags = keyFlag::constant | (acceptLetter("sn") == 'n' ? keyFlag::constantNext : 0);
        } else if (interpolation == 'U') {
            key.attributes = readCubicAttributes();
        }
        return key;
    }

    FbxKeyAttributes readCubicAttributes() {
        const char mode = acceptLetter("sbapqtd");
        m_isValid &= mode != 0;
        const bool isUserMode = mode == 's' || mode == 'b';
        const std::uint32_t explicitFlag = isUserMode ? keyFlag::userTangent : keyFlag::tcbTangent;
        FbxKeyAttributes attributes{
            keyFlag::cubic |
            (isUserMode || mode == 't' ? explicitFlag : keyFlag::noOvershoot | keyFlag::timeIndependent)};
        const size_t parameterCount = mode == 'a' ? 0 : mode == 'd' ? 1 : mode == 't' ? 3 : 2;
        for (size_t index = 0; index < parameterCount; ++index) {
            attributes.parameters[index] = static_cast<float>(readNumber());
        }
        // The number of weight groups depends on the mode and the version; a time never has the code of a letter.
        while (const char weighted = mode != 'a' || m_hasAutoWeights ? acceptLetter("nalrcd") : '\0') {
            if (weighted == 'a' || weighted == 'r') {
                attributes.startWeight = static_cast<float>(readNumber());
            }
            if (weighted == 'a' || weighted == 'l') {
                attributes.endWeight = static_cast<float>(readNumber());
            }
        }
        return attributes;
    }

    const FbxRecord& m_record;
    bool m_hasAutoWeights;
    size_t m_index = 0;
    bool m_isValid = true;
};

bool isVersion6Curve(const FbxRecord& record) {
    return record.name == "Channel";
}

FbxKeyAttributes decodeKeyAttributes(std::uint32_t flags, std::span<const float> data) {
    FbxKeyAttributes attributes{flags, {data[0], data[1], data[2]}};
    // Both weights are packed into the bits of one float, in units of 1/9999.
    const auto weights = std::bit_cast<std::uint32_t>(data[2]);
    if (attributes.hasFlag(keyFlag::weightedStart)) {
        attributes.startWeight = (weights & 0xFFFFU) / 9999.0F;
    }
    if (attributes.hasFlag(keyFlag::weightedEnd)) {
        attributes.endWeight = (weights >> 16U) / 9999.0F;
    }
    return attributes;
}

}  // namespace

size_t countKeys(const FbxRecord& record) {
    return isVersion6Curve(record) ? (record["Key"].values.size() + 2) / 3 : record["KeyTime"].getArraySize();
}

Result<std::vector<double>> readKeyTimes(const FbxRecord& record, const FbxDocument& document) {
    RT_TRY(std::vector<double> times, isVersion6Curve(record)
                                          ? Version6KeyReader(record).readField(&Version6Key::ticks, document)
                                          : document.readArray<double>(record["KeyTime"]));
    for (double& time : times) {
        time /= document.ticksPerSecond;
    }
    if (!areNumbersInRange(times) || !std::ranges::is_sorted(times)) {
        return makeInvalidKeysError(document);
    }
    return times;
}

Result<std::vector<float>> readKeyValues(const FbxRecord& record, const FbxDocument& document) {
    if (!isVersion6Curve(record) && record["KeyValueFloat"].getArraySize() != countKeys(record)) {
        return makeInvalidKeysError(document);
    }
    RT_TRY(std::vector<float> values, isVersion6Curve(record)
                                          ? Version6KeyReader(record).readField(&Version6Key::value, document)
                                          : document.readArray<float>(record["KeyValueFloat"]));
    if (!areNumbersInRange(values)) {
        return makeInvalidKeysError(document);
    }
    return values;
}

Result<std::vector<FbxKeyAttributes>> readKeyAttributes(const FbxRecord& record, const FbxDocument& document) {
    if (isVersion6Curve(record)) {
        return Version6KeyReader(record).readField(&Version6Key::attributes, document);
    }
    const size_t keyCount = countKeys(record);
    for (const std::string_view name : {"KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount"}) {
        if (record[name].getArraySize() > 4 * keyCount + 4) {
            return makeInvalidKeysError(document);
        }
    }
    // The attributes are run-length encoded.
    RT_TRY(const auto flags, document.readArray<std::int32_t>(record["KeyAttrFlags"]));
    RT_TRY(const auto data, document.readArray<float>(record["KeyAttrDataFloat"]));
    RT_TRY(const auto runLengths, document.readArray<std::int32_t>(record["KeyAttrRefCount"]));
    std::vector<FbxKeyAttributes> attributes;
    attributes.reserve(keyCount);
    for (size_t run = 0; run < std::min({flags.size(), runLengths.size(), data.size() / 4}); ++run) {
        attributes.resize(std::min(attributes.size() + std::max(runLengths[run], 0), keyCount),
                          decodeKeyAttributes(flags[run], std::span(data).subspan(4 * run, 4)));
    }
    attributes.resize(keyCount);
    return attributes;
}

}  // namespace rigtailor::fbx
