-- Run as: nvim --clean -n --headless -l neovim.lua SETUP.lua FILE. Prints what it saw as JSON.
local PATIENCE_MS = 120000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE_MS, condition), 'gave up waiting for ' .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function hover_at(row, column)
  vim.api.nvim_win_set_cursor(0, { row, column })
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return client:request_sync('textDocument/hover', params, PATIENCE_MS, 0).result.contents.value
end

dofile(arg[1])
vim.cmd.edit(arg[2])
wait_for('an error', function() return #errors() > 0 end)

local row, column = errors()[1].lnum + 1, errors()[1].col
local seen = { hover = hover_at(row, vim.fn.getline(row):find('%0', 1, true)) }
-- Only after a round trip, by when a pull would have doubled the pushed diagnostics.
seen.underlined = vim.tbl_map(function(found)
  return vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
end, errors())

vim.api.nvim_win_set_cursor(0, { row, column })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find('COPY') ~= nil end })
wait_for('the fix', function() return #errors() == 0 end)
seen.fixed = vim.fn.getline(row)
io.stdout:write(vim.json.encode(seen))
