-- A pandoc filter for a student's answers. Whatever they wrote stays text.
local COLUMNS = 84

local function listing(text)
  local lines = {}
  for line in (text .. "\n"):gmatch("(.-)\n") do
    while utf8.len(line) > COLUMNS do
      local cut = utf8.offset(line, COLUMNS + 1)
      table.insert(lines, line:sub(1, cut - 1))
      line = line:sub(cut)
    end
    table.insert(lines, line)
  end
  -- Only a block with a language has its backslashes escaped.
  return pandoc.CodeBlock(table.concat(lines, "\n"), pandoc.Attr("", {"default"}))
end

function CodeBlock(block) return listing(block.text) end
function RawBlock(block) return listing(block.text) end
function RawInline(inline) return pandoc.Code(inline.text) end
function Image(image) return pandoc.Str("[picture: " .. image.src .. "]") end

function Link(link)
  if pandoc.utils.stringify(link.content) ~= link.target then
    link.content:insert(pandoc.Str(" (" .. link.target .. ")"))
  end
  return link.content
end

function Header(header)
  header.level = math.min(header.level + 1, 3)
  return header
end
