#pragma once

#include "core/model/Model.h"

#include <memory>

namespace rigtailor::render {

/// Caches one `Value(model)` per model, holding only a weak reference to the model.
template <class Value>
class ModelCache {
public:
    /// The reference is valid for the lifetime of both `model` and this cache.
    Value& getOrCreate(const std::shared_ptr<const Model>& model) {
        evictExpiredEntries();  // A new model can reuse the address of a destroyed one.
        return m_entries.try_emplace(model.get(), model).first->second.value;
    }

    void evictExpiredEntries() {
        std::erase_if(m_entries, [](const auto& entry) { return entry.second.model.expired(); });
    }

private:
    struct Entry {
        explicit Entry(const std::shared_ptr<const Model>& owner) : model(owner), value(*owner) {}

        std::weak_ptr<const Model> model;
        Value value;
    };

    std::map<const Model*, Entry> m_entries;
};

}  // namespace rigtailor::render
