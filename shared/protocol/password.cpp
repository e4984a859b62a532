#include "shared/protocol/password.hpp"

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold::protocol {

std::string parse_password(std::string_view text) {
  if (text.empty()) return {};
  const std::string_view trimmed_text = trim_whitespace(text);
  if (!is_printable_text(trimmed_text)) {
    throw UserError("the password contains non-printable characters or invalid UTF-8")
        .with_hint("write it as one line of printable UTF-8 text");
  }
  std::string password = sanitize_text(trimmed_text, trimmed_text.size());
  // `docker --env-file` keeps the quotes of PASSWORD="".
  const bool is_only_quotes =
      is_quoted(password) && password.find_first_not_of(' ', 1) == password.size() - 1;
  if (password.empty() || is_only_quotes) {
    throw UserError("the password is only {}", is_only_quotes ? "a pair of quotes" : "whitespace")
        .with_hint("set a password, or leave the value empty for none");
  }
  if (password.size() > max_password_bytes)
    throw UserError("the password is longer than {} bytes", max_password_bytes)
        .with_hint("shorten it");
  return password;
}

}  // namespace fivefold::protocol
