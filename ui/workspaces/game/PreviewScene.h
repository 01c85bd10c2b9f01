#pragma once

#include "core/operations/Context.h"
#include "core/source/game/GameScene.h"

#include <QStringList>

namespace rigtailor::ui::workspaces {

/// Identifies a QC or MDL to preview.
struct PreviewSource {
    fs::path path;                            ///< Empty for none.
    std::shared_ptr<const FileSource> files;  ///< May overlay unwritten files. If null, the disk is read.
    std::string reference;                    ///< A stock set's ID or a file; empty to follow `$includemodel`.
    std::shared_ptr<const Asset> asset;       ///< The loaded file, if any. A new pointer causes a reload.

    bool operator==(const PreviewSource&) const = default;

    FileSource createFileSource() const;
};

/// The preview data of one QC or MDL. Loaded off the UI thread and immutable afterward.
struct PreviewScene : source::GameScene {
    struct Request {
        PreviewSource source;
        std::vector<fs::path> clipFiles;
        std::optional<source::GameInstall> gmodGame;  ///< The game for each kind of model.
        std::optional<source::GameInstall> l4d2Game;
        const source::HoldType* viewHoldType = nullptr;

        bool operator==(const Request&) const = default;
    };

    std::vector<size_t> sequences;  ///< Those that the timeline lists, before `clips`.
    /// The built-in clips if there are no sequences, then the clips of the user's files.
    std::vector<studio::StudioClip> clips;
    size_t builtInClipCount = 0;
    QStringList unplayableClips;  ///< Each name includes the reason.
    std::vector<fs::path> unplayableFiles;
    std::vector<const source::HoldType*> viewHoldTypes;  ///< For first-person arms: those whose view model exists.
    std::shared_ptr<const Model> ghost;                  ///< The mannequin on the reference skeleton.
    Diagnostics diagnostics;

    size_t countMotions() const { return sequences.size() + clips.size(); }
    source::Motion getMotion(size_t index, const source::PoseParameters& parameters) const;
    size_t findDefaultMotion() const;

    static Result<PreviewScene> load(operations::Context& operationContext, const Request& request);
};

}  // namespace rigtailor::ui::workspaces
