#pragma once

#include "core/base/Schema.h"

#include <filesystem>
#include <memory>

namespace rigtailor::inline project {

/// The part of `Section` that does not depend on the settings type.
class SectionStorage {
public:
    bool isEmpty() const { return !m_value && !m_unparsed; }
    bool operator==(const SectionStorage& other) const;

    /// Returns the project file's form, with paths relative to `directory`.
    Json save(const fs::path& directory) const;
    /// Retains the unparsed JSON `stored` from the project file `file`, so that saving preserves it.
    void loadUnparsed(const Json& stored, const fs::path& file);

protected:
    /// Reads `stored` into `value`, which `schema` describes. If it is invalid, also keeps it unparsed for saving.
    void load(const Json& stored, const fs::path& file, const Schema& schema, std::shared_ptr<void> value);
    void store(const Schema& schema, std::shared_ptr<const void> value);

    std::shared_ptr<const void> m_value;
    std::shared_ptr<const Diagnostic> m_error;

private:
    const Schema* m_schema = nullptr;
    std::shared_ptr<const Json> m_unparsed;
};

/// The settings of one feature. Copies share the immutable value, so that undo snapshots are cheap.
template <class Settings>
class Section : public SectionStorage {
public:
    /// Returns the defaults if the section is empty. Fails if the project file has invalid settings for it.
    Result<Settings> get() const {
        RT_CHECK(m_error ? Status(*m_error) : Status());
        return getUnvalidated();
    }

    /// For forms and edits, so that the user can correct an invalid section. Numbers may be out of range, and stored
    /// values of the wrong type are replaced by their defaults.
    Settings getUnvalidated() const { return m_value ? *static_cast<const Settings*>(m_value.get()) : Settings{}; }

    /// The section becomes empty if `settings` has only defaults. Paths must be absolute.
    void set(Settings settings) { store(Settings::getSchema(), std::make_shared<const Settings>(std::move(settings))); }

    void load(const Json& stored, const fs::path& file) {
        SectionStorage::load(stored, file, Settings::getSchema(), std::make_shared<Settings>());
    }
};

}  // namespace rigtailor::inline project
