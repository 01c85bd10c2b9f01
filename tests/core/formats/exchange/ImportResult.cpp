#include "tests/core/formats/exchange/ImportResult.h"

#include "core/animation/Sampling.h"
#include "core/base/TextEncoding.h"
#include "core/model/Skinning.h"
#include "tests/support/TemporaryDirectory.h"

namespace rigtailor::test {
namespace {

Result<Model> readFromMemory(const std::string& name, const std::string& bytes,
                             const std::map<std::string, std::string>& siblingFiles, const JobControl& job,
                             Diagnostics& diagnostics) {
    static const TemporaryDirectory directory;
    FileSource files;
    files.addOverlay(directory.getPath(name), bytes);
    for (const auto& [otherName, otherBytes] : siblingFiles) {
        files.addOverlay(directory.getPath(otherName), otherBytes);
    }
    ReadContext context{files, diagnostics, job};
    return readAsModel(directory.getPath(name), context);
}

}  // namespace

ImportResult::ImportResult(const std::string& name, const std::string& bytes,
                           const std::map<std::string, std::string>& siblingFiles, const JobControl& job)
    : result(readFromMemory(name, bytes, siblingFiles, job, diagnostics)) {}

const Model& ImportResult::getModel() const {
    if (!result) {
        throw std::runtime_error(formatDiagnostic(result.error()));
    }
    return *result;
}

std::vector<Affine3f> ImportResult::computePose(std::optional<float> seconds) const {
    const Skeleton& skeleton = getModel().skeleton;
    return toModelSpace(skeleton, seconds ? animation::samplePose(skeleton, getModel().clips.at(0), *seconds)
                                          : skeleton.bindPose);
}

Vector3f ImportResult::getJoint(std::string_view name, std::optional<float> seconds) const {
    return computePose(seconds)[getModel().skeleton.find(name).value()].translation();
}

Vector3f ImportResult::getVertex(size_t index, std::optional<float> seconds) const {
    return computePosedPositions(getModel().meshes.at(0), computePose(seconds)).at(index);
}

std::string replaceFirst(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

std::vector<std::string> createEncodingVariants(const std::string& text) {
    std::vector<std::string> variants;
    for (const char* ending : {"\r\n", "\r", " \t\n\n"}) {
        variants.push_back(QByteArray::fromStdString(text).replace("\n", ending).toStdString());
    }
    using Units = TextEncoding::Units;
    for (const Units units : {Units::Bytes, Units::Utf16LittleEndian, Units::Utf16BigEndian}) {
        variants.push_back(encodeText(text, {units, true}));
    }
    return variants;
}

}  // namespace rigtailor::test
