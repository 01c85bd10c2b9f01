#pragma once

#include "core/source/game/JigglePlayback.h"
#include "ui/session/AsyncValue.h"
#include "ui/session/EditorContext.h"
#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/game/PreviewScene.h"

namespace rigtailor::ui::workspaces {

/// The view settings of a preview. They are neither saved nor undoable.
struct PreviewOptions {
    source::DisplayVariant variant;
    BodyGroupSelection bodyGroups;
    mdl::FlexValues flexValues;
    source::PoseParameters poseParameters;
    const source::HoldType* viewHoldType = nullptr;  ///< The weapon of first-person arms; null for the default.
    bool simulatesJiggle = true;
    bool showsWeapon = true;
    bool showsCollision = false;
    bool usesPlayerCamera = true;  ///< Only for first-person arms with a view model.

    bool operator==(const PreviewOptions&) const = default;
};

/// Plays a QC or MDL as the selected game would. Files are loaded in the background, and reloaded if the game changes.
class ModelPreview : public QObject {
    Q_OBJECT
public:
    /// The number of rigs that can be posed at once, each with its own jiggle state.
    static constexpr size_t playbackCount = 2;

    explicit ModelPreview(EditorContext& context);

    /// While the same path reloads, the previous scene and all options are kept. Another path resets the options that
    /// belong to a model, and unloads the clip files.
    void setSource(const PreviewSource& newSource);

    /// Null until the model is loaded, or if loading fails.
    const std::shared_ptr<const PreviewScene>& scene() const { return m_scene.response().reply; }
    std::optional<Diagnostic> findLoadError() const;

    /// The meshes and materials, which load after the scene. Null until then.
    const source::DisplayModel* display() const;
    const Diagnostics& getDisplayDiagnostics() const { return m_display.response().diagnostics; }

    /// The weapon of the selected sequence. Null if it has none, or until it is loaded.
    const source::WeaponModel* findWeapon() const;

    const PreviewOptions& options() const { return m_options; }
    void setOptions(const PreviewOptions& newOptions);

    template <class Value>
    void setOption(Value PreviewOptions::* option, std::type_identity_t<Value> value) {
        PreviewOptions changedOptions = m_options;
        changedOptions.*option = std::move(value);
        setOptions(changedOptions);
    }

    /// Simulates `rules` instead of the scene's, until the next scene is loaded. They must be for the scene's bones.
    void overrideJiggleRules(const std::vector<mdl::JiggleRule>& rules);

    void addClipFiles(const QStringList& paths);
    void unloadClipFiles();
    bool hasClipFiles() const { return scene() && !m_scene.key()->clipFiles.empty(); }

    TimelineSource getTimelineSource() const;

    /// The following functions require a scene, except for `buildContent`.
    size_t getMotionIndex() const;
    void selectMotion(size_t index);
    source::Motion getMotion() const;
    int getFrameIndex() const;

    /// Returns the pose of `rig`, with jiggle bones; the upright bind pose if `motion` cannot be decoded.
    studio::StudioPose computePose(size_t playbackIndex, const source::GameRig& rig, const source::Motion& motion,
                                   int frame) const;

    /// Returns `instance`, which shows the same file, with the selected skin, LOD and flexes once they are loaded.
    render::ModelInstance applyAppearance(render::ModelInstance instance) const;

    /// Adds the irises, weapon and collision model of the instance at `index`, which has `pose`.
    void addAttachedModels(ViewportContent& content, size_t index, const studio::StudioPose& pose) const;

    /// Shows the model alone with the trick that it has; first-person arms from the player's camera. `instance` is
    /// drawn until `display` is loaded. `id` is the model's ID in the project, or 0.
    ViewportContent buildContent(const render::ModelInstance& instance = {}, AssetId id = 0) const;

signals:
    /// Emitted when anything changes that the getters return, except for the playhead.
    void changed();
    void sceneChanged();

private:
    struct DisplayRequest {
        PreviewSource source;
        source::DisplayVariant variant;
        bool isCompiled = false;
        source::SearchPath searchPath;

        bool operator==(const DisplayRequest&) const = default;
    };

    struct WeaponRequest {
        const source::HoldType* holdType = nullptr;
        source::SearchPath searchPath;

        bool operator==(const WeaponRequest&) const = default;
    };

    static Result<source::DisplayModel> loadDisplay(operations::Context& context, const DisplayRequest& request);
    static Result<source::WeaponModel> loadWeapon(operations::Context& context, const WeaponRequest& request);
    void requestScene();
    void requestAttachedData();
    void handleSceneLoaded();
    void handlePlaybackChange();
    void updateFace();
    void applyPlayerCamera(ViewportContent& content) const;

    EditorContext& m_context;
    PreviewScene::Request m_request;
    PreviewOptions m_options;
    AsyncValue<PreviewScene::Request, PreviewScene> m_scene{m_context.document, PreviewScene::load,
                                                            [this] { handleSceneLoaded(); }};
    AsyncValue<DisplayRequest, source::DisplayModel> m_display{m_context.document, loadDisplay, [this] {
                                                                   m_irises.reset();
                                                                   updateFace();
                                                               }};
    AsyncValue<WeaponRequest, source::WeaponModel> m_weapon{m_context.document, loadWeapon, [this] { emit changed(); }};
    std::optional<size_t> m_firstAddedMotion;  ///< Set while clip files are loading.
    std::optional<size_t> m_lastMotionIndex;
    std::vector<std::vector<float>> m_flexWeights;
    std::shared_ptr<const Model> m_irises;
    std::vector<Matrix3d> m_gazeAxes;  ///< Per eyeball: those of `m_irises`.
    mutable int m_lastFrame = 0;
    mutable double m_loopedSeconds = 0;  ///< The duration of the loops that the selected motion has completed.
    mutable std::array<source::JigglePlayback, playbackCount> m_jigglePlaybacks;
};

}  // namespace rigtailor::ui::workspaces
