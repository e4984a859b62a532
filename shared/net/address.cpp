#include "shared/net/address.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <optional>
#include <utility>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold::net {
namespace {

bool is_host_name_character(unsigned char character) {
  return std::isalnum(character) != 0 || character == '.' || character == '-' || character == '_';
}

/// Removes the invisible characters and surrounding whitespace, including no-break spaces, that
/// text copied from chat programs and web pages often contains.
std::string normalize_whitespace(std::string_view raw_text) {
  constexpr std::string_view no_break_space = "\u00A0";
  std::string text = sanitize_text(raw_text, 2 * max_host_name_length);
  for (std::size_t index = 0; (index = text.find(no_break_space)) != std::string::npos;) {
    text.replace(index, no_break_space.size(), " ");
  }
  return std::string(trim_whitespace(text));
}

std::uint16_t parse_port(std::string_view digits, std::string_view address_text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
  if (error != std::errc{} || end != digits.data() + digits.size() || port == 0) {
    throw UserError("address '{}': expected a port from 1 to 65535 after the colon, got '{}'",
                    address_text, digits);
  }
  return port;
}

/// Returns `host` in the form of HostAndPort::host, or an empty string if it is invalid.
std::string normalize_host(std::string_view host) {
  if (const auto ip = parse_ip(host)) return format_ip(*ip);
  if (const std::size_t zone_index = host.find('%'); zone_index != std::string_view::npos) {
    const auto ip = parse_ip(host.substr(0, zone_index));
    const std::string_view zone = host.substr(zone_index + 1);
    const bool is_valid =
        ip && !ip->is_ipv4() && !zone.empty() && std::ranges::all_of(zone, is_host_name_character);
    return is_valid ? std::format("{}%{}", format_ip(*ip), zone) : "";
  }
  return std::ranges::all_of(host, is_host_name_character) ? to_lowercase(host) : "";
}

/// Splits `text` into the host and the digits of the port, if it has any.
std::pair<std::string_view, std::optional<std::string_view>> split_host_and_port(
    std::string_view text) {
  if (text.ends_with(']')) return {remove_brackets(text), {}};
  if (const std::size_t index = text.find("]:");
      text.starts_with('[') && index != std::string_view::npos)
    return {text.substr(1, index - 1), text.substr(index + 2)};
  if (std::ranges::count(text, ':') != 1) return {text, {}};
  return {text.substr(0, text.find(':')), text.substr(text.find(':') + 1)};
}

}  // namespace

std::string to_string(SocketAddress address) {
  const std::string zone = address.scope_id == 0 ? "" : std::format("%{}", address.scope_id);
  return to_string(HostAndPort{format_ip(address.ip) + zone, address.port});
}

std::string to_string(const HostAndPort& host_and_port) {
  const auto& [host, port] = host_and_port;
  return host.contains(':') ? std::format("[{}]:{}", host, port) : std::format("{}:{}", host, port);
}

std::string_view remove_brackets(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

HostAndPort parse_host_and_port(std::string_view text, std::uint16_t implicit_port) {
  constexpr std::string_view udp_scheme = "udp://";
  const std::string address_text = normalize_whitespace(text);
  std::string_view authority = address_text;
  if (to_lowercase(authority).starts_with(udp_scheme)) {
    authority.remove_prefix(udp_scheme.size());
    if (authority.ends_with('/')) authority.remove_suffix(1);
  }
  const auto [host_text, port_digits] = split_host_and_port(authority);
  const std::string host = normalize_host(trim_whitespace(host_text));
  if (host.empty() || host.size() > max_host_name_length || authority.contains('/')) {
    throw UserError(
        "address '{}': expected HOST, HOST:PORT or [IPV6]:PORT, such as 192.168.1.20:{}",
        address_text, default_port);
  }
  return {host,
          port_digits ? parse_port(trim_whitespace(*port_digits), address_text) : implicit_port};
}

}  // namespace fivefold::net
