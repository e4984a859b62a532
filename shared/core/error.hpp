// Invalid external data throws a UserError; a programming error fails an assertion.
#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace fivefold {

/// An error that the user can correct. The cause names the file or option, the source location and
/// the value; the optional hint says how to correct it. what() is one line: "cause; hint".
class UserError : public std::runtime_error {
 public:
  template <class... Args>
  explicit UserError(std::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(std::format(cause, std::forward<Args>(args)...)),
        cause_length_(std::string_view(what()).size()) {}

  /// Returns a copy whose hint is replaced by `hint`. An empty `hint` removes it.
  template <class... Args>
  [[nodiscard]] UserError with_hint(std::format_string<Args...> hint, Args&&... args) const {
    const std::string hint_text = std::format(hint, std::forward<Args>(args)...);
    UserError error("{}{}{}", get_cause(), hint_text.empty() ? "" : separator, hint_text);
    error.cause_length_ = cause_length_;
    return error;
  }

  /// Returns a copy whose cause begins with "`source_location`: ".
  [[nodiscard]] UserError with_location(std::string_view source_location) const {
    return UserError("{}: {}", source_location, get_cause()).with_hint("{}", get_hint());
  }

  std::string_view get_cause() const { return {what(), cause_length_}; }
  /// Returns an empty string if there is no hint.
  std::string_view get_hint() const {
    const std::string_view suffix = std::string_view(what()).substr(cause_length_);
    return suffix.empty() ? suffix : suffix.substr(separator.size());
  }

 private:
  static constexpr std::string_view separator = "; ";

  std::size_t cause_length_;
};

}  // namespace fivefold
