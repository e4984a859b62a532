// Overload set for std::visit.
#pragma once

namespace fivefold {

/// Combines one lambda per variant alternative. std::visit fails to compile if an alternative has
/// no matching lambda.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};

}  // namespace fivefold
