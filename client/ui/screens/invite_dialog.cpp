#include "client/ui/screens/invite_dialog.hpp"

#include <format>
#include <vector>

namespace fivefold::ui {
namespace {

using protocol::PortMappingState;

constexpr float invite_dialog_width = 1040;
constexpr float reachability_label_width = 250;
constexpr float reachability_text_width = invite_dialog_width - 88 - reachability_label_width - 24;
constexpr TextStyle reachability_message_style = make_body_style(21, palette::white);
constexpr TextStyle reachability_hint_style = make_body_style(19, palette::bone);

/// One way of reaching the game, and whether it works.
struct ReachabilityRow {
  std::string_view label;
  std::string_view status_label;
  Color color;
  std::string message;
  std::string hint;
};

ReachabilityRow make_internet_row(const protocol::HostingStatus& status) {
  if (!is_hosted_on_internet(status)) {
    return {"Internet", "OFF", palette::muted_gray, "The router was not asked to forward the port.",
            "To play with friends elsewhere, host again and choose Internet."};
  }
  auto [message, hint] = protocol::describe_port_mapping(status);
  ReachabilityRow row{"Internet", "NOT OPEN", theme::warning, std::move(message), std::move(hint)};
  if (status.port_mapping.state == PortMappingState::mapped)
    std::tie(row.status_label, row.color) = std::pair("OPEN", palette::health);
  if (status.port_mapping.state == PortMappingState::pending)
    std::tie(row.status_label, row.color) = std::pair("CHECKING", palette::brass);
  return row;
}

std::vector<ReachabilityRow> make_reachability_rows(const protocol::HostingStatus& status) {
  std::vector<ReachabilityRow> rows;
  if (status.lan_address.empty()) {
    rows.push_back({"This network", "NOT OPEN", theme::warning, "No network was found.",
                    "Connect this computer to a network."});
  } else {
    rows.push_back({"This network", "OPEN", palette::health,
                    std::format("This computer is {}.", status.lan_address)});
  }
  rows.push_back(make_internet_row(status));
  if (!status.ipv6_address.empty()) {
    rows.push_back({"Internet (IPv6)", "POSSIBLE", palette::brass,
                    "The invite includes this computer's IPv6 address.",
                    "It works for friends who have IPv6, if the router's firewall lets them in."});
  }
  return rows;
}

float measure_row_height(Canvas& canvas, const ReachabilityRow& row) {
  const float hint_height =
      row.hint.empty() ? 0
                       : measure_paragraph_height(canvas, row.hint, reachability_hint_style,
                                                  reachability_text_width) +
                             4;
  return std::max(76.0F, measure_paragraph_height(canvas, row.message, reachability_message_style,
                                                  reachability_text_width) +
                             hint_height + 24);
}

void draw_reachability_row(Canvas& canvas, const ReachabilityRow& row, const Rect& area) {
  draw_row_background(canvas, area);
  canvas.draw_polygon(make_pentagon(area.min + Vec2(28, 28), 10), row.color);
  canvas.draw_text(row.label, area.min + Vec2(52, 34), {22, palette::white});
  canvas.draw_text(row.status_label, area.min + Vec2(52, 60),
                   {.size = 16, .color = row.color, .letter_spacing = 1.5F});
  Vec2 position = area.min + Vec2(reachability_label_width, 34);
  draw_paragraph(canvas, row.message, position, reachability_message_style,
                 reachability_text_width);
  position.y += measure_paragraph_height(canvas, row.message, reachability_message_style,
                                         reachability_text_width);
  draw_paragraph(canvas, row.hint, position, reachability_hint_style, reachability_text_width);
}

}  // namespace

bool InviteDialog::draw_dialog(UiContext& ui, const protocol::HostingStatus& status) {
  constexpr float row_spacing = 10;
  ui.open_page("invite");
  const std::vector<ReachabilityRow> rows = make_reachability_rows(status);
  float height = 300;
  for (const ReachabilityRow& row : rows)
    height += measure_row_height(ui.canvas, row) + row_spacing;
  const Rect content_area = draw_dialog_panel(ui, "Invite friends", {invite_dialog_width, height});
  Vec2 position = content_area.min;
  for (const ReachabilityRow& row : rows) {
    const float row_height = measure_row_height(ui.canvas, row);
    draw_reachability_row(ui.canvas, row, make_rect(position, {content_area.size().x, row_height}));
    position.y += row_height + row_spacing;
  }
  ui.canvas.draw_text(
      "Friends paste the invite under Join a game. Anyone who has it can join, until you leave.",
      {content_area.get_center().x, position.y + 30},
      make_body_style(20, palette::bone, TextAlignment::center));
  draw_copy_button(ui, status, make_rect(content_area.max - Vec2(340, 60), {340, 64}));
  return draw_back_button(ui, "Close",
                          make_rect(content_area.min.x, content_area.max.y - 56, 220, 56));
}

void InviteDialog::draw_summary(UiContext& ui, const protocol::HostingStatus& status,
                                const Rect& area, bool is_interactive) {
  const float width = area.size().x;
  if (is_hosted_on_internet(status)) {
    const ReachabilityRow row = make_internet_row(status);
    draw_section_header(ui.canvas, "INTERNET", area.min + Vec2(0, 12), width);
    draw_fitted_text(ui.canvas,
                     row.hint.empty() ? capitalize_first(to_lowercase(row.status_label))
                                      : "Not open: see Menu › Invite friends",
                     area.min + Vec2(0, 54), {row.hint.empty() ? 24.0F : 19.0F, row.color}, width);
  } else {
    draw_section_header(ui.canvas, "FRIENDS JOIN AT", area.min + Vec2(0, 12), width);
    draw_fitted_text(ui.canvas,
                     status.lan_address.empty() ? "No network was found" : status.lan_address,
                     area.min + Vec2(0, 54), {24}, width);
  }
  if (!is_interactive) return;
  ui.restrict_input_to_pointer();
  draw_copy_button(ui, status, make_rect(area.min + Vec2(0, 74), {width, 50}));
}

void InviteDialog::draw_copy_button(UiContext& ui, const protocol::HostingStatus& status,
                                    const Rect& area) {
  // Until the router has answered, the invite lacks the public address.
  const bool is_pending = status.port_mapping.state == PortMappingState::pending;
  const bool is_copied = copied_invite_ == status.invite;
  const ButtonStyle ready_style = is_copied ? ButtonStyle::selected : ButtonStyle::primary;
  const std::string_view ready_label = is_copied ? "Invite copied" : "Copy invite";
  if (draw_labeled_button(ui, "Copy invite", is_pending ? "Please wait…" : ready_label, area,
                          is_pending ? ButtonStyle::normal : ready_style) &&
      !is_pending) {
    ui.clipboard.write_text(status.invite);
    copied_invite_ = status.invite;
  }
}

}  // namespace fivefold::ui
