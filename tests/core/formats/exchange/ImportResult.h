#pragma once

#include "core/assets/FormatTable.h"
#include "tests/support/Test.h"

#include <map>

namespace rigtailor::test {

/// The result of importing an in-memory file, with optional sibling files.
struct ImportResult {
    Diagnostics diagnostics;
    Result<Model> result;

    ImportResult(const std::string& name, const std::string& bytes,
                 const std::map<std::string, std::string>& siblingFiles = {}, const JobControl& job = {});

    /// Returns the model. Throws if the import failed.
    const Model& getModel() const;
    const Model* operator->() const { return &getModel(); }

    /// Returns the error code, or "ok".
    std::string getCode() const { return getErrorCode(result); }

    /// Returns model-space transforms of the first clip at `seconds`, or of the bind pose for `std::nullopt`.
    std::vector<Affine3f> computePose(std::optional<float> seconds = {}) const;
    Vector3f getJoint(std::string_view name, std::optional<float> seconds = {}) const;
    Vector3f getVertex(size_t index, std::optional<float> seconds = {}) const;
};

/// Replaces the first occurrence of `from` in `text` with `to`. Throws if there is none.
std::string replaceFirst(std::string text, std::string_view from, std::string_view to);

/// Returns variants of `text`: CRLF, CR, blank lines with trailing spaces, UTF-8 with a BOM, and UTF-16.
std::vector<std::string> createEncodingVariants(const std::string& text);

}  // namespace rigtailor::test

#define RT_COMPARE_POINT(actual, x, y, z)                                                                              \
    do {                                                                                                               \
        const Eigen::Vector3f point = (actual);                                                                        \
        QVERIFY2((point - Eigen::Vector3f(x, y, z)).norm() < 1e-4F,                                                    \
                 qPrintable(QString("%1 is %2 %3 %4").arg(#actual).arg(point[0]).arg(point[1]).arg(point[2])));        \
    } while (false)
