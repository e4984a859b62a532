// Typed, range-checked reading of a document's tables.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/rules/merged_document.hpp"

namespace fivefold::rules_file {

/// An inclusive range.
struct ValueRange {
  double min = 0;
  double max = 0;
};

/// State of one pass over a document. Records each key that the schema reads, so that unknown keys
/// can be detected.
class SchemaReadState {
 public:
  /// Maps each key of a table to a description of its accepted values.
  using KeyDescriptions = std::map<std::string, std::string, std::less<>>;

  explicit SchemaReadState(MergedDocument& document) : document_(document) {}

  /// Throws a UserError for an unknown key or, if there is none, for a missing key. A misspelling
  /// causes both errors, and the unknown key identifies the cause.
  void validate_keys() const;

  /// Returns the key descriptions, indexed by table path.
  const std::map<std::string, KeyDescriptions>& get_keys_by_table() const { return keys_by_table_; }

 private:
  friend class TableReader;

  struct MissingKeyError {
    SourceLocation location;
    std::string cause;
    std::string hint;
  };

  void reject_unknown_keys(const DocumentNode& table) const;
  /// Returns a "did you mean" hint for `key`, which is unknown in `table`.
  std::string suggest_key(const DocumentNode& table, const std::string& key) const;

  MergedDocument& document_;
  std::map<std::string, KeyDescriptions> keys_by_table_;
  std::optional<MissingKeyError> missing_key_error_;
};

enum class KeyPresence : bool { optional, required };

/// Reads one table. An omitted key leaves the field at its default value; the key is required if
/// that default is out of range.
class TableReader {
 public:
  /// Reads the document's root table.
  explicit TableReader(SchemaReadState& read_state)
      : TableReader(read_state, read_state.document_.get_root()) {}

  const std::string& get_name() const { return node_->key; }

  TableReader get_table(std::string_view key) const;
  /// Returns a reader for each subtable of `key`. Subtable names must be identifiers.
  std::vector<TableReader> get_definition_tables(std::string_view key, std::size_t max_count) const;

  void read_bool(std::string_view key, bool& field) const;
  void read_number(std::string_view key, double& field, ValueRange range) const;
  void read_number(std::string_view key, float& field, ValueRange range) const;
  void read_number(std::string_view key, int& field, ValueRange range) const;
  /// Reads one line of display text.
  void read_text(std::string_view key, std::string& field, std::size_t max_length) const;
  /// Reads a string of lowercase letters, digits and underscores.
  void read_identifier(std::string_view key, std::string& field) const;

  /// `names` lists the enumerators' names in order of their values.
  template <class Enum>
  std::optional<Enum> read_enum(std::string_view key, std::span<const std::string_view> names,
                                KeyPresence presence = KeyPresence::optional) const {
    return read_choice_index(key, names, presence).transform([](std::size_t index) {
      return static_cast<Enum>(index);
    });
  }
  /// Reads an array of distinct `Element` names other than "physical".
  void read_auras(std::string_view key, std::vector<Element>& field, KeyPresence presence) const;
  /// Reads the name of a definition in the top-level table `list_name` and returns its index.
  std::optional<DefinitionIndex> read_definition_index(std::string_view key,
                                                       std::string_view list_name,
                                                       KeyPresence presence) const;

 private:
  TableReader(SchemaReadState& read_state, DocumentNode& node)
      : read_state_(&read_state), node_(&node) {}

  /// Registers `key` and returns its value, or nullptr if it is omitted. Throws a UserError if the
  /// value is not a `Type`.
  template <class Type>
  const Type* find_value(std::string_view key, const std::string& description,
                         KeyPresence presence) const;
  double read_number_in_range(std::string_view key, double default_value, ValueRange range,
                              bool is_integer) const;
  std::optional<std::size_t> read_choice_index(std::string_view key,
                                               std::span<const std::string_view> names,
                                               KeyPresence presence) const;
  /// Throws a UserError that states the expected and the actual value of `key`, which must exist.
  [[noreturn]] void reject_value(std::string_view key) const;

  SchemaReadState* read_state_;
  DocumentNode* node_;
  /// The enclosing definition, such as [cards.food], and the table that lists it, such as [cards].
  /// Both are null outside a definition.
  const DocumentNode* definition_node_ = nullptr;
  const DocumentNode* list_node_ = nullptr;
};

}  // namespace fivefold::rules_file
