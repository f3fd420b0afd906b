-- Types into a kernel, and asks the server that $SPVC names about it. It keeps to what Debian 12's Neovim 0.7 has.

local function eventually(what, holds)
  assert(vim.wait(60000, holds, 5), 'timed out waiting for ' .. what)
end

vim.cmd('edit ' .. vim.fn.fnameescape('my kernel.cl'))
local buffer = vim.api.nvim_get_current_buf()
local start = vim.lsp.start or vim.lsp.start_client
local id = start({ name = 'spvc', cmd = { vim.env.SPVC, 'lsp' }, root_dir = vim.fn.getcwd() })
assert(vim.lsp.buf_attach_client(buffer, id))
local client = vim.lsp.get_client_by_id(id)
eventually('the server', function() return client.initialized end)

local function ask(method, extra)
  local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, client.offset_encoding), extra or {})
  local reply = vim.lsp.buf_request_sync(buffer, method, params, 60000)[id]
  return assert(reply.result, method .. ': ' .. vim.inspect(reply))
end

local typed = '  /* 😀 */ item->wei'
vim.api.nvim_buf_set_lines(buffer, 2, 2, true, { typed .. ' = 1;' })
eventually('an error', function() return #vim.diagnostic.get(buffer) == 1 end)
local diagnostic = vim.diagnostic.get(buffer)[1]
assert(diagnostic.lnum == 2 and diagnostic.col == #typed - 3, vim.inspect(diagnostic))

vim.api.nvim_win_set_cursor(0, { 3, #typed })
local offer = ask('textDocument/completion').items[1]
vim.lsp.util.apply_text_edits({ offer.textEdit }, buffer, client.offset_encoding)
eventually('no errors', function() return #vim.diagnostic.get(buffer) == 0 end)

vim.api.nvim_win_set_cursor(0, { 3, #typed })
assert(ask('textDocument/hover').contents.value:find('float weight', 1, true))
assert(vim.endswith(ask('textDocument/definition')[1].uri, '/item.h'))
vim.lsp.util.apply_workspace_edit(ask('textDocument/rename', { newName = 'mass' }), client.offset_encoding)
assert(vim.api.nvim_get_current_line() == '  /* 😀 */ item->mass = 1;')

-- Neovim tells the server only of saves in attached buffers, and the header may be written last.
assert(vim.lsp.buf_attach_client(vim.fn.bufnr('item.h'), id))
vim.cmd('silent wall')
eventually('a module', function() return vim.fn.filereadable('spvc-out/my kernel.spv') == 1 end)

local assembly = ask('workspace/executeCommand', {
  command = 'spvc.showSpirv',
  arguments = { vim.lsp.util.make_position_params(0, client.offset_encoding) },
})
assert(assembly:find('OpStore', 1, true))
if vim.lsp.handlers['window/showDocument'] then
  eventually('the SPIR-V', function() return vim.fn.search('OpStore', 'nw') > 0 end)
end
vim.cmd('quitall!')
