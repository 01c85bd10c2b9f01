#include "core/formats/mdl/MdlLibrary.h"

#include "core/formats/mdl/AnimationDecoder.h"
#include "core/formats/mdl/MdlAnimations.h"
#include "core/formats/mdl/MdlTables.h"

#include <cmath>
#include <mutex>

namespace rigtailor::mdl {

struct MdlLibrary::Storage {
    std::string bytes;
    MdlBones bones;
    std::vector<FileOffset> records;
    std::optional<AnimationDecoder> decoder;

    std::mutex mutex;
    std::map<int, Result<std::shared_ptr<const MdlDecodedAnimation>>> cache;
    size_t cachedSampleCount = 0;
};

namespace {

/// About 128 MB of transforms.
constexpr size_t maxCachedSampleCount = 1'000'000;

class SequenceTableReader {
public:
    SequenceTableReader(RecordReader& mdl, MdlLibrary& library) : m_mdl(mdl), m_library(library) {}

    void readSequences() {
        const std::vector<FileOffset> records = m_mdl.readTable(0, 188, 192, 212);
        for (const FileOffset record : records) {
            MdlPlayableSequence sequence{readMdlSequence(m_mdl, record, m_library.animations.size())};
            if (!sequence.animations.empty()) {
                readAxes(record, sequence);
                readLayersAndLocks(record, records.size(), sequence);
                sequence.weightList = readWeightList(record);
                if ((sequence.flags & 0x80) != 0) {
                    sequence.cyclePoseParameter = toPoseParameter(m_mdl.readInt(record + 180));
                }
            }
            m_library.sequences.push_back(std::move(sequence));
        }
    }

private:
    int toPoseParameter(int index) const {
        return index >= 0 && index < std::ssize(m_library.poseParameters) ? index : -1;
    }

    void readAxes(FileOffset record, MdlPlayableSequence& sequence) {
        FileOffset key = m_mdl.resolveOffset(record, 160);
        const bool hasKeys = key != record;
        for (int index = 0; index < 2; ++index) {
            const int cellCount = m_mdl.readInt(record + 68 + 4 * index);
            if (cellCount < 1) {
                m_mdl.setError("A sequence has a negative blend size");
                return;
            }
            MdlBlendAxis& axis = sequence.axes[index];
            axis = {toPoseParameter(m_mdl.readInt(record + 76 + 4 * index)), {}};
            const double first = m_mdl.readFloat(record + 84 + 4 * index);
            const double last = m_mdl.readFloat(record + 92 + 4 * index);
            for (int cell = 0; cell < cellCount; ++cell, key += 4) {
                axis.keys.push_back(hasKeys && cellCount > 1
                                        ? m_mdl.readFloat(key)
                                        : std::lerp(first, last, cell / std::max(cellCount - 1.0, 1.0)));
            }
        }
    }

    void readLayersAndLocks(FileOffset record, size_t sequenceCount, MdlPlayableSequence& sequence) {
        for (const FileOffset layer : m_mdl.readTable(record, 148, 152, 24)) {
            const int flags = m_mdl.readInt(layer + 4);
            sequence.layers.push_back(
                {m_mdl.checkIndex(m_mdl.readValue<std::int16_t>(layer), sequenceCount, "A layer's sequence"),
                 (flags & 0x4000) != 0 ? toPoseParameter(m_mdl.readValue<std::int16_t>(layer + 2)) : -1,
                 readRamp(m_mdl, layer + 8), (flags & 0x40) != 0, (flags & 0x80) != 0, (flags & 0x200) != 0,
                 (flags & 0x1000) != 0});
        }
        for (const FileOffset lock : m_mdl.readTable(record, 164, 168, 32)) {
            sequence.locks.push_back({m_mdl.readInt(lock), m_mdl.readFloat(lock + 4), m_mdl.readFloat(lock + 8)});
        }
    }

    /// Sequences share weight lists, so each is read once.
    int readWeightList(FileOffset record) {
        const FileOffset start = m_mdl.resolveOffset(record, 156);
        const auto [entry, isNew] =
            m_weightListsByOffset.try_emplace(start == record ? 0 : start, m_library.weightLists.size());
        if (isNew) {
            std::vector<double>& weights = m_library.weightLists.emplace_back();
            const auto boneCount = std::ssize(m_library.tables.model.bones);
            if (start == record) {
                weights.assign(boneCount, 1);
            }
            for (const FileOffset weight : m_mdl.readTable(start, start == record ? 0 : boneCount, 4)) {
                weights.push_back(std::clamp(m_mdl.readFloat(weight), 0.0, 1.0));
            }
        }
        return entry->second;
    }

    RecordReader& m_mdl;
    MdlLibrary& m_library;
    std::map<FileOffset, int> m_weightListsByOffset;
};

Result<std::shared_ptr<const MdlDecodedAnimation>> decodeWithRules(MdlLibrary::Storage& storage, int index,
                                                                   const MdlAnimationHeader& header) {
    MdlDecodedAnimation animation{{header.name, header.framesPerSecond}};
    storage.decoder->resetSampleCount();
    RT_TRY(animation.clip.frames, storage.decoder->decodeAnimation(storage.records[index]));
    RT_TRY(animation.ikRules, storage.decoder->decodeIkRules(storage.records[index]));
    storage.cachedSampleCount += animation.clip.frames.size() * storage.bones.skeleton.size();
    return std::make_shared<const MdlDecodedAnimation>(std::move(animation));
}

}  // namespace

Result<std::shared_ptr<const MdlDecodedAnimation>> MdlLibrary::decodeAnimation(int index) const {
    const std::scoped_lock lock(storage->mutex);
    if (const auto cached = storage->cache.find(index); cached != storage->cache.end()) {
        return cached->second;
    }
    if (storage->cachedSampleCount > maxCachedSampleCount) {
        storage->cache.clear();
        storage->cachedSampleCount = 0;
    }
    auto result = decodeWithRules(*storage, index, animations[index]);
    if (!result) {
        result = std::unexpected(makeError("clip.unreadable", {path}, "The animation '{}' could not be read: {}.",
                                           animations[index].name, result.error().message));
    }
    return storage->cache.emplace(index, std::move(result)).first->second;
}

Result<MdlLibrary> readMdlLibrary(const fs::path& path, FileSource& files) {
    MdlLibrary library{.path = files.findFile(path).value_or(path), .storage = std::make_shared<MdlLibrary::Storage>()};
    MdlLibrary::Storage& storage = *library.storage;
    RT_TRY(storage.bytes, files.read(path));
    RecordReader mdl(storage.bytes, library.path);
    RT_TRY(library.tables, readMdlTables(mdl, storage.bones));
    for (const FileOffset record : mdl.readTable(0, 300, 304, 20)) {
        const auto [min, max] = std::minmax({mdl.readFloat(record + 8), mdl.readFloat(record + 12)});
        library.poseParameters.push_back({mdl.readName(record, 0), min, max, mdl.readFloat(record + 16)});
    }
    storage.records = mdl.readTable(0, 180, 184, 100);
    for (const FileOffset record : storage.records) {
        library.animations.push_back(readMdlAnimationHeader(mdl, record));
    }
    SequenceTableReader(mdl, library).readSequences();
    RT_TRY(AnimationDecoder decoder, AnimationDecoder::create(mdl, storage.bones, files));
    storage.decoder.emplace(std::move(decoder));
    return library;
}

}  // namespace rigtailor::mdl
