#pragma once

#include "core/base/Result.h"

#include <QTest>

#include <memory>

namespace rigtailor::test {

/// Timeout for waits. It far exceeds any expected duration, so that machine load cannot fail a test.
inline constexpr int hangTimeoutMs = 120'000;

using TestFactory = std::unique_ptr<QObject> (*)();

std::vector<TestFactory>& getTestFactories();

template <class T>
bool registerTestClass() {
    getTestFactories().push_back([]() -> std::unique_ptr<QObject> { return std::make_unique<T>(); });
    return true;
}

/// Returns the value of `result`. Throws with the error message on failure, which fails the test function.
template <class T>
T unwrap(Result<T> result) {
    if (!result) {
        throw std::runtime_error(formatDiagnostic(result.error()));
    }
    return std::move(result).value();
}

/// Returns the error code of `result`, or "ok".
template <class T>
std::string getErrorCode(const Result<T>& result) {
    return result ? "ok" : result.error().code;
}

/// Returns the first diagnostic with `code`, or null.
const Diagnostic* findByCode(const Diagnostics& diagnostics, std::string_view code);

inline bool contains(std::string_view text, std::string_view part) {
    return text.contains(part);
}

}  // namespace rigtailor::test

/// Lets QCOMPARE print a std::string.
template <>
inline char* QTest::toString(const std::string& text) {
    return QTest::toString(QByteArray::fromStdString(text));
}

/// Registers `Class`. Use it after the class definition, in the same namespace.
#define RT_TEST_CLASS(Class)                                                                                           \
    [[maybe_unused]] const bool is##Class##Registered = rigtailor::test::registerTestClass<Class>()

/// Processes events until the condition is true. Qt's QTRY macros default to a 5 s timeout.
#define RT_WAIT_UNTIL(...) QTRY_VERIFY_WITH_TIMEOUT((__VA_ARGS__), rigtailor::test::hangTimeoutMs)
#define RT_WAIT_UNTIL_EQUAL(actual, expected)                                                                          \
    QTRY_COMPARE_WITH_TIMEOUT(actual, expected, rigtailor::test::hangTimeoutMs)

#define RT_COMPARE_TEXT(actual, expected) QCOMPARE(std::string(actual), std::string(expected))

#define RT_COMPARE_NEAR(actual, expected, tolerance)                                                                   \
    do {                                                                                                               \
        const double actualValue = (actual);                                                                           \
        const double expectedValue = (expected);                                                                       \
        QVERIFY2(std::abs(actualValue - expectedValue) <= (tolerance),                                                 \
                 qPrintable(QString("%1 is %2, not %3").arg(#actual).arg(actualValue).arg(expectedValue)));            \
    } while (false)
