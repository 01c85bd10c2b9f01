#include "core/humanoid/matching/NameTokenizer.h"

#include "core/base/Text.h"
#include "core/humanoid/matching/Vocabulary.h"

namespace rigtailor::humanoid {
namespace {

constexpr size_t maxNameBytes = 160;

enum class ByteClass { Separator, Digit, Lower, Upper, NonAscii };

ByteClass classifyByte(char byte) {
    if (static_cast<unsigned char>(byte) >= 0x80) {
        return ByteClass::NonAscii;
    }
    return byte >= '0' && byte <= '9'   ? ByteClass::Digit
           : byte >= 'a' && byte <= 'z' ? ByteClass::Lower
           : byte >= 'A' && byte <= 'Z' ? ByteClass::Upper
                                        : ByteClass::Separator;
}

/// Converts the full-width forms U+FF01 to U+FF5E to ASCII 0x21 to 0x7E.
std::string normalizeWidth(std::string_view text) {
    std::string normalized;
    for (size_t index = 0; index < text.size(); ++index) {
        const std::string_view lead = text.substr(index, 2);
        if (index + 2 < text.size() && (lead == "\xEF\xBC" || lead == "\xEF\xBD")) {
            normalized += static_cast<char>((text[index + 2] & 0x3F) + (lead == "\xEF\xBC" ? 0x20 : 0x60));
            index += 2;
        } else {
            normalized += text[index];
        }
    }
    return normalized;
}

bool isWordStart(std::string_view text, size_t index) {
    const ByteClass previous = classifyByte(text[index - 1]);
    const ByteClass current = classifyByte(text[index]);
    if (previous == ByteClass::Upper && current == ByteClass::Upper) {
        return index + 1 < text.size() && classifyByte(text[index + 1]) == ByteClass::Lower;
    }
    return previous != current && !(previous == ByteClass::Upper && current == ByteClass::Lower);
}

size_t matchLongestWord(std::string_view text) {
    size_t length = std::min(text.size(), maxWordBytes);
    while (length > 0 && findWord(text.substr(0, length)) == nullptr) {
        --length;
    }
    return length;
}

/// Segments `text` by greedy longest match; unmatched text between matches becomes separate words.
void appendNonAsciiTokens(std::string_view text, std::vector<std::string>& words) {
    bool isInUnknownWord = false;
    while (!text.empty()) {
        const size_t matchLength = matchLongestWord(text);
        if (matchLength > 0 || !isInUnknownWord) {
            words.emplace_back();
        }
        isInUnknownWord = matchLength == 0;
        words.back() += text.substr(0, std::max<size_t>(matchLength, 1));
        text.remove_prefix(std::max<size_t>(matchLength, 1));
    }
}

/// Returns true only if `text` is a concatenation of at most `maxWords` known words.
bool appendCompoundWords(std::string_view text, int maxWords, std::vector<std::string>& words) {
    for (size_t length = std::min(text.size(), maxWordBytes); maxWords > 0 && length > 0; --length) {
        if (findWord(text.substr(0, length)) != nullptr) {
            words.emplace_back(text.substr(0, length));
            if (appendCompoundWords(text.substr(length), maxWords - 1, words)) {
                return true;
            }
            words.pop_back();
        }
    }
    return text.empty();
}

}  // namespace

std::vector<std::string> splitBoneName(std::string_view name) {
    if (const size_t colon = name.find_last_of(":|"); colon != std::string_view::npos && colon + 3 < name.size()) {
        name.remove_prefix(colon + 1);
    }
    const std::string text = normalizeWidth(name.substr(0, maxNameBytes));
    std::vector<std::string> words;
    for (size_t start = 0, end = 1; start < text.size(); start = end++) {
        while (end < text.size() && !isWordStart(text, end)) {
            ++end;
        }
        std::string word = toLowerCase(std::string_view(text).substr(start, end - start));
        const ByteClass kind = classifyByte(word[0]);
        if (kind == ByteClass::NonAscii) {
            appendNonAsciiTokens(word, words);
        } else if (kind != ByteClass::Separator && (word.size() < 4 || !appendCompoundWords(word, 4, words))) {
            words.push_back(std::move(word));
        }
    }
    return words;
}

}  // namespace rigtailor::humanoid
