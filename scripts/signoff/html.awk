# What the pages of coverage.awk and mutants.awk share.

function escaped(text) {
  gsub(/&/, "\\&amp;", text)
  gsub(/</, "\\&lt;", text)
  gsub(/>/, "\\&gt;", text)
  gsub(/"/, "\\&quot;", text)
  return text
}

function percent(hit, total) { return total ? sprintf("%.1f%%", int(1000 * hit / total) / 10) : "" }

function begin_page(page, title) {
  print "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>" escaped(title) "</title><style>" >page
  print "body{font:15px/1.4 sans-serif;margin:2em;color:#222}table{border-collapse:collapse}" >page
  print "td,th{padding:2px 10px;text-align:left;vertical-align:top;border-bottom:1px solid #ddd}" >page
  print ".source td{border:0;padding:0 10px}code{white-space:pre-wrap}.source code{white-space:pre}" >page
  print ".hit{background:#dff3df}.missed{background:#fbd9d6}.partly{background:#fdf1c7}.excluded{background:#e4e8f0}" >page
  print "</style><h1>" escaped(title) "</h1>" >page
}
