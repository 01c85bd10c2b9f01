#include "ui/session/Playback.h"

#include "core/animation/Sampling.h"

namespace rigtailor::ui {

Playback::Playback(const Document& document, const Selection& selection)
    : m_document(document), m_selection(selection) {
    m_timer.setInterval(16);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Playback::advanceTime);
    connect(&document, &Document::changed, this, &Playback::removeClosedModels);
}

int Playback::getClipIndex(AssetId model) const {
    const auto loaded = m_document.findModel(model);
    if (!loaded || loaded->clips.empty()) {
        return -1;
    }
    const auto found = m_selectionByPath.find(m_document.getModelPath(model));
    if (found == m_selectionByPath.end()) {
        return loaded->meshes.empty() ? 0 : -1;  // A file without meshes plays its first clip.
    }
    const auto& [index, name] = found->second;
    if (index < 0 || (index < std::ssize(loaded->clips) && loaded->clips[index].name == name)) {
        return index;
    }
    const auto match = std::ranges::find(loaded->clips, name, &Clip::name);
    return match == loaded->clips.end() ? -1 : static_cast<int>(match - loaded->clips.begin());
}

const Clip* Playback::getClip(AssetId model) const {
    const int index = getClipIndex(model);
    return index < 0 ? nullptr : &m_document.findModel(model)->clips[index];
}

void Playback::selectClip(int index) {
    const auto loaded = m_document.findModel(m_selection.model());
    const bool exists = loaded && index >= 0 && index < std::ssize(loaded->clips);
    m_selectionByPath[m_document.getModelPath(m_selection.model())] =
        exists ? ClipSelection{index, loaded->clips[index].name} : ClipSelection{};
    m_seconds = 0;
    if (!getRange()) {
        m_timer.stop();
    }
    emit changed();
}

void Playback::setSource(const QString& owner, TimelineSource newSource) {
    if (owner == m_owner && newSource == m_source) {
        return;
    }
    const bool switchesSource =
        newSource.clips.empty() != m_source.clips.empty() || (owner != m_owner && !newSource.clips.empty());
    m_owner = owner;
    m_source = std::move(newSource);
    m_seconds = switchesSource ? 0 : m_seconds;
    if (switchesSource) {
        setPlaying(m_source.startsPlaying && !m_source.clips.empty());
    } else {
        emit changed();
    }
}

int Playback::getSourceClipIndex() const {
    const std::vector<TimelineClip>& clips = m_source.clips;
    if (const auto found = m_selectionByOwner.find(m_owner); found != m_selectionByOwner.end()) {
        const QString name = QString::fromStdString(found->second.name);
        if (found->second.index < std::ssize(clips) && clips[found->second.index].name == name) {
            return found->second.index;
        }
        if (const auto match = std::ranges::find(clips, name, &TimelineClip::name); match != clips.end()) {
            return static_cast<int>(match - clips.begin());
        }
    }
    return std::min(std::max(m_source.defaultClipIndex, 0), static_cast<int>(clips.size()) - 1);
}

void Playback::selectSourceClip(int index) {
    if (index >= 0 && index < std::ssize(m_source.clips) && m_source.clips[index].frameCount > 0) {
        m_selectionByOwner[m_owner] = {index, m_source.clips[index].name.toStdString()};
        m_seconds = 0;
        emit changed();
    }
}

std::optional<Playback::Range> Playback::getRange() const {
    if (const int index = getSourceClipIndex(); index >= 0) {
        const TimelineClip& sourceClip = m_source.clips[index];
        const float rate = sourceClip.framesPerSecond > 0 ? sourceClip.framesPerSecond : Range().framesPerSecond;
        return Range{static_cast<float>(std::max(sourceClip.frameCount - 1, 0)) / rate, rate};
    }
    if (const Clip* current = selectedClip()) {
        return Range{current->duration, current->framesPerSecond};
    }
    return m_source.secondsWithoutClip > 0 ? std::optional(Range{m_source.secondsWithoutClip}) : std::nullopt;
}

float Playback::wrapTime(float duration) const {
    if (duration <= 0) {
        return 0;
    }
    return m_isLooping && m_seconds > duration ? std::fmod(m_seconds, duration) : std::min(m_seconds, duration);
}

float Playback::getSeconds(AssetId model) const {
    const Clip* current = getClip(model);
    return current == nullptr ? 0 : wrapTime(current->duration);
}

int Playback::frameCount() const {
    const std::optional<Range> current = getRange();
    return current ? animation::countFrames(current->duration, current->framesPerSecond) : 0;
}

int Playback::findNearestFrame(float seconds) const {
    const Range range = getRange().value_or(Range());
    return animation::findNearestFrame({.duration = range.duration, .framesPerSecond = range.framesPerSecond}, seconds);
}

void Playback::seekFrame(int frame) {
    selectDefaultClip();
    if (const std::optional<Range> current = getRange()) {
        m_timer.stop();
        m_seconds = animation::getFrameTime(frame, current->duration, current->framesPerSecond);
        emit changed();
    }
}

void Playback::seekSeconds(float seconds) {
    selectDefaultClip();
    seekFrame(findNearestFrame(seconds));
}

void Playback::stepFrames(int frames) {
    selectDefaultClip();
    if (const int count = frameCount(); count > 0) {
        const int targetFrame = frame() + frames;
        seekFrame(m_isLooping ? (targetFrame % count + count) % count : targetFrame);
    }
}

void Playback::setPlaying(bool isPlaying) {
    if (isPlaying) {
        selectDefaultClip();
    }
    if (isPlaying && getRange()) {
        m_seconds = m_seconds >= duration() ? 0 : m_seconds;
        m_elapsed.start();
        m_timer.start();
    } else {
        m_timer.stop();
    }
    emit changed();
}

void Playback::setLooping(bool isLooping) {
    m_isLooping = isLooping;
    emit changed();
}

void Playback::setSpeed(float speed) {
    m_speed = speed;
    emit changed();
}

void Playback::selectDefaultClip() {
    const auto loaded = m_document.findModel(m_selection.model());
    if (!loaded || getRange()) {
        return;
    }
    // Skip the T-pose at the start of many libraries, and the delta clips of compiled models.
    auto first = std::ranges::find_if(loaded->clips, [](const Clip& item) { return item.duration > 0.25F; });
    first = first != loaded->clips.end() ? first : std::ranges::find_if(loaded->clips, [](const Clip& item) {
        return !item.name.ends_with("(delta)") && !item.name.contains("corrective");
    });
    selectClip(first == loaded->clips.end() ? 0 : static_cast<int>(first - loaded->clips.begin()));
}

void Playback::advanceTime() {
    m_seconds += static_cast<float>(m_elapsed.restart()) * m_speed / 1000;
    m_seconds = getSeconds();
    if (!getRange() || (m_seconds >= duration() && !m_isLooping)) {
        m_timer.stop();
    }
    emit changed();
}

void Playback::removeClosedModels() {
    if (m_document.project().models.empty() && m_source.clips.empty()) {
        m_timer.stop();
        m_seconds = 0;
    }
    std::erase_if(m_selectionByPath, [this](const auto& entry) { return !m_document.hasModelAt(entry.first); });
}

}  // namespace rigtailor::ui
