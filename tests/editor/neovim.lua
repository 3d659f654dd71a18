-- Opens a plugin in Neovim, misspells a function, and prints what the server said as JSON.
local function session()
  vim.cmd("edit appPackage/plugin.json")
  local client = vim.lsp.start_client({
    cmd = { vim.env.CUELIGHT_PYTHON, "-m", "cuelight", "serve" },
    root_dir = vim.fn.getcwd(),
  })
  vim.lsp.buf_attach_client(0, client)
  assert(vim.wait(60000, function()
    return vim.lsp.get_client_by_id(client).initialized
  end), "the server did not start")

  local line, column = unpack(vim.fn.searchpos("waterPlant"))
  local hovers = vim.lsp.buf_request_sync(0, "textDocument/hover", {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = { line = line - 1, character = column },
  }, 60000)

  vim.api.nvim_buf_set_text(0, line - 1, column + 1, line - 1, column + 2, { "é" })
  local function errors()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
  end
  assert(vim.wait(60000, function()
    return #errors() > 0
  end), "no diagnostic came")
  local found = errors()[1]
  return {
    hover = hovers[client].result.contents.value,
    message = found.message,
    underlined = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col),
  }
end

local ok, result = pcall(session)
io.stdout:write(vim.json.encode(ok and result or { failure = result }))
vim.cmd("quitall!")
