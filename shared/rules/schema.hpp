// Converts the merged TOML document of all rules layers to validated `Rules`.
#pragma once

#include "shared/rules/rules.hpp"
#include "shared/rules/table_reader.hpp"

namespace fivefold::rules_file {

/// Reads every key and validates its type and range.
Rules deserialize_rules(const TableReader& root);

/// Throws a UserError if individually valid keys combine into rules that cannot be simulated.
void validate_cross_field_constraints(const Rules& rules, const MergedDocument& document);

}  // namespace fivefold::rules_file
