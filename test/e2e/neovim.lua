-- Run as: nvim --clean -n --headless -l neovim.lua SETUP.lua TYPO.mir FINISHED.mir LOG. Prints what it saw as JSON.
local PATIENCE_MS = 120000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE_MS, condition), 'gave up waiting for ' .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method, params)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return client:request_sync(method, params or { textDocument = vim.lsp.util.make_text_document_params() }, PATIENCE_MS, 0).result
end

local function with_code(code)
  return vim.tbl_filter(function(found) return found.code == code end, vim.diagnostic.get(0))
end

local function hover_at(row, column)
  vim.api.nvim_win_set_cursor(0, { row, column })
  return ask('textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16')).contents.value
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

vim.cmd.edit({ arg[3], bang = true })
wait_for('a missing wait', function() return #with_code('missing-wait') > 0 end)
local missing = with_code('missing-wait')[1]
vim.api.nvim_win_set_cursor(0, { missing.lnum + 1, missing.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.diagnostics ~= nil end })
wait_for('the wait', function() return #with_code('missing-wait') == 0 end)
seen.waited = vim.fn.getline(missing.lnum + 1, missing.lnum + 2)

local lens = ask('textDocument/codeLens')[1]
vim.api.nvim_win_set_cursor(0, { 1, 0 })
vim.lsp.get_clients({ bufnr = 0 })[1]:exec_cmd(lens.command)
wait_for("the lens's jump", function() return vim.fn.line('.') > 1 end)
seen.lens = { title = lens.command.title, line = vim.fn.getline('.') }

vim.cmd.edit({ arg[4], bang = true })
vim.bo.filetype = 'mir'
wait_for('an error in the log', function() return #errors() > 0 end)
seen.log = { error = vim.fn.getline(errors()[1].lnum + 1), outline = ask('textDocument/documentSymbol') }
io.stdout:write(vim.json.encode(seen))
