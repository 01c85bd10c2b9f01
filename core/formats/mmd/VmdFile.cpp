#include "core/formats/mmd/VmdFile.h"

#include "core/formats/mmd/MmdCursor.h"
#include "core/formats/mmd/MmdLimits.h"

namespace rigtailor::mmd {
namespace {

VmdBoneKey readVmdBoneKey(MmdCursor& cursor) {
    VmdBoneKey key{cursor.readPosition()};
    const Vector4f coefficients = cursor.readFloats<4>().cwiseProduct(Vector4f(-1, -1, 1, 1));
    if (!key.translation.allFinite() || !std::isfinite(coefficients.squaredNorm())) {
        cursor.setError("a bone key has a number that is not finite");
    }
    key.rotation = coefficients.isZero() ? Quaternionf::Identity() : Quaternionf(coefficients.normalized());
    // Each row of 16 bytes repeats the previous one, shifted by a byte. MikuMikuDance overwrites part of the first row
    // with a physics flag, so each channel is read from its own row.
    for (VmdCurve& curve : key.curves) {
        const auto row = cursor.read<std::array<std::uint8_t, 16>>();
        curve = {row[0], row[4], row[8], row[12]};
    }
    return key;
}

/// Reads a list of keys with a name, a frame number and a value. Of two keys at one frame, the later one applies.
void readVmdTracks(MmdCursor& cursor, size_t keyCount, auto& tracks, VmdFile& file, const auto& readValue) {
    for (; keyCount > 0; --keyCount) {
        auto& track = tracks[std::string(cursor.readPaddedString(vmdTrackNameBytes))];
        const auto frame = cursor.read<std::uint32_t>();
        track.insert_or_assign(frame, std::invoke(readValue, cursor));
        file.lastFrame = std::max(file.lastFrame, frame);
    }
}

void readVmdIkKeys(MmdCursor& cursor, VmdFile& file) {
    for (size_t keyCount = cursor.readCount("IK keys", 9); keyCount > 0; --keyCount) {
        const auto frame = cursor.read<std::uint32_t>();
        if (cursor.read<std::uint8_t>() == 0) {
            ++file.unreadFeatures["visibility key"];
        }
        for (size_t count = cursor.checkCount(cursor.read<std::uint32_t>(), vmdIkNameBytes + 1); count > 0; --count) {
            VmdTrack<bool>& track = file.ikTracks[std::string(cursor.readPaddedString(vmdIkNameBytes))];
            track[frame] = cursor.read<std::uint8_t>() != 0;
        }
    }
}

}  // namespace

Result<VmdFile> parseVmd(std::string_view bytes, const fs::path& path) {
    MmdCursor cursor(bytes, path);
    VmdFile file{.path = path};
    const std::string_view signature = cursor.take(30);
    if (!signature.starts_with("Vocaloid Motion Data")) {
        cursor.setError("it does not start with the signature of VMD");
    }
    cursor.take(signature.starts_with("Vocaloid Motion Data file") ? 10 : 20);  // The model's name.
    readVmdTracks(cursor, cursor.readCount("bone keys", 111), file.boneTracks, file, readVmdBoneKey);
    // Each of the remaining sections was added by a later version of MikuMikuDance.
    if (!cursor.isAtEnd()) {
        readVmdTracks(cursor, cursor.readCount("morph keys", 23), file.morphTracks, file, &MmdCursor::read<float>);
    }
    for (const auto& [feature, keyBytes] : {std::pair("camera key", 61), {"light key", 28}, {"shadow key", 9}}) {
        if (const size_t count = cursor.isAtEnd() ? 0 : cursor.readCount("scene keys", keyBytes); count > 0) {
            cursor.take(count * keyBytes);
            file.unreadFeatures[feature] = count;
        }
    }
    if (!cursor.isAtEnd()) {
        readVmdIkKeys(cursor, file);
    }
    RT_CHECK(cursor.getStatus());
    RT_CHECK(checkLimit(vmdFrameLimit, file.lastFrame, {path}));
    return file;
}

}  // namespace rigtailor::mmd
