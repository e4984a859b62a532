# Converts the JSON lines of `fivefold-bench tick` to a log-log SVG plot of tick time by enemy count.

function compute_log10(ratio) { return log(ratio) / log(10) }
function to_x(enemies) { return 90 + 240 * compute_log10(enemies / 500) }
function to_y(ms) { return 340 - 90 * compute_log10(ms / 0.03) }

function draw_label(left, top, anchor, color, text) {
  printf "<text x='%d' y='%d' text-anchor='%s' fill='%s'>%s</text>\n", left, top, anchor, color, text
}

function draw_grid_line(ms, color, text) {
  printf "<path d='M80 %d H580' stroke='%s'/>\n", to_y(ms), color
  draw_label(72, to_y(ms) + 4, "end", "#555", text)
}

function add_point(series, ms) {
  if (ms == "null") return
  points[series] = points[series] sprintf(" %.1f,%.1f", to_x(value["enemies"]), to_y(ms))
  last_x[series] = to_x(value["enemies"])
  last_y[series] = to_y(ms)
}

function draw_series(series, color, text) {
  printf "<polyline points='%s' fill='none' stroke='%s' stroke-width='2.5'/>\n", points[series], color
  draw_label(last_x[series] + 8, last_y[series] + 4, "start", color, text)
}

BEGIN {
  print "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='390' font-family='sans-serif' font-size='13'>"
  print "<rect width='720' height='390' fill='white'/>"
  for (ms = 0.1; ms < 101; ms *= 10) draw_grid_line(ms, "#ddd", ms " ms")
  draw_grid_line(1000 / 60, "#e9b", "60 Hz")
  draw_label(330, 382, "middle", "#555", "enemies")
}

{
  gsub(/[{}":,]/, "")
  for (i = 1; i < NF; i += 2) value[$i] = $(i + 1)
  draw_label(to_x(value["enemies"]), 360, "middle", "#555", value["enemies"])
  add_point("mean", value["tick_ms"])
  add_point("p99", value["tick_p99_ms"])
  add_point("baseline", value["dtcrowd_ms"])
  add_point("matched", value["dtcrowd_matched_ms"])
}

END {
  draw_series("baseline", "#d6a06b", "DetourCrowd, 60 Hz")
  draw_series("matched", "#b45309", "DetourCrowd, matched")
  draw_series("p99", "#6b93d6", "Whole tick, p99")
  draw_series("mean", "#1d4ed8", "Whole tick, mean")
  print "</svg>"
}
