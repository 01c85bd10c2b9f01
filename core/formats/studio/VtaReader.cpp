#include "core/formats/studio/VtaReader.h"

#include "core/base/TextEncoding.h"
#include "core/formats/studio/SmdLines.h"

#include <unordered_map>

namespace rigtailor::studio {
namespace {

Result<VtaFrames> readVertexAnimation(SmdLines& lines, const JobControl& job) {
    VtaFrames frames;
    std::vector<VtaVertex>* frame = nullptr;
    std::int64_t firstTime = 0;
    std::unordered_map<int, size_t> pointOfId;
    while (true) {
        RT_TRY(const bool hasLine, lines.readNextLineInBlock("vertexanimation"));
        if (!hasLine && frame != nullptr) {
            return frames;
        }
        if (hasLine && lines.consumeKeyword("time")) {
            const int time = lines.readInt();
            RT_CHECK(lines.checkRow("'time' and a frame's number"));
            RT_CHECK(job.reportProgress(lines.getProgress(), "Reading flexes"));
            firstTime = frames.empty() ? time : firstTime;
            frame = &frames[time - firstTime];
            continue;
        }
        if (frame == nullptr) {
            return makeError("vta.no-frames", lines.location(),
                             "The 'vertexanimation' block should start with 'time 0'. Export the file again.");
        }
        const int id = lines.readInt();
        VtaVertex vertex;
        for (float& component : vertex.position) {
            component = static_cast<float>(lines.readNumber());
        }
        for (float& component : vertex.normal) {
            component = static_cast<float>(lines.readNormalComponent());
        }
        RT_CHECK(lines.checkRow("a vertex's number, its position and its normal"));
        if (frame == &frames[0]) {
            pointOfId[id] = frame->size();
        }
        // Like studiomdl, ignore a vertex that is missing from the first frame.
        if (const auto point = pointOfId.find(id); point != pointOfId.end()) {
            vertex.point = point->second;
            frame->push_back(vertex);
        }
    }
}

}  // namespace

Result<VtaFrames> readVta(const fs::path& path, ReadContext& context) {
    RT_TRY(const std::string text, readTextFile(path, context.files));
    SmdLines lines(text, path);
    while (lines.nextLine()) {
        if (lines.consumeKeyword("vertexanimation")) {
            return readVertexAnimation(lines, context.job);
        }
    }
    return makeError("vta.no-frames", {path},
                     "The file has no 'vertexanimation' block. Export the shape keys as VTA again.");
}

}  // namespace rigtailor::studio
