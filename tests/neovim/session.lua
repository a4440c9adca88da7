-- What a user does, step by step. Neovim goes on with its own work while a step waits.
local function await(what, holds)
  local session, tries = coroutine.running(), 0
  while not holds() do
    tries = tries + 1
    assert(tries < 6000, "gave up waiting for " .. what)
    vim.defer_fn(function()
      coroutine.resume(session)
    end, 10)
    coroutine.yield()
  end
end

local function await_line(part)
  await(part, function()
    return vim.fn.getline(3):find(part, 1, true) and vim.fn.mode() == "n"
  end)
end

local function await_diagnostics(count)
  await(count .. " diagnostics", function()
    return #vim.diagnostic.get(0) == count
  end)
end

local function steps()
  vim.cmd.edit("scale.cl")
  await("the server", function()
    return vim.bo.omnifunc == "v:lua.vim.lsp.omnifunc"
  end)

  vim.api.nvim_input("2Go<C-u>  /* é😀 */ valeus[1] = 0;<Esc>")
  await_diagnostics(1)
  local found = vim.diagnostic.get(0)[1]
  assert(found.lnum == 2 and found.col == #"  /* é😀 */ ", vim.inspect(found))
  assert(found.message:find("undeclared identifier `valeus`"), found.message)

  vim.api.nvim_input("$hsget_global_si<C-x><C-o>")
  await("the completion", function()
    return vim.fn.getline(3):find("get_global_size") or vim.fn.pumvisible() == 1
  end)
  vim.api.nvim_input("<C-y>")
  await("the snippet's placeholder", function()
    return vim.fn.mode() == "s"
  end)
  vim.api.nvim_input("0<Esc>")
  await_line("= get_global_size(0);")

  vim.lsp.buf.code_action({ apply = true })
  await_line("values[1]")
  await_diagnostics(0)

  vim.fn.search("values", "b")
  vim.lsp.buf.rename("data")
  await_line("data[1]")
  vim.cmd.write()

  vim.cmd.edit("host.py")
  await_diagnostics(1)
  found = vim.diagnostic.get(0)[1]
  assert(found.lnum == 2 and found.col == #"  data[0] *= ", vim.inspect(found))
  vim.fn.cursor(3, 1)
  vim.lsp.buf.code_action({ apply = true })
  await_line("*= factor;")
  await_diagnostics(0)
  vim.fn.search("factor;")
  vim.lsp.buf.rename("gain")
  await_line("*= gain;")
  vim.cmd("write | quit")
end

vim.schedule(coroutine.wrap(function()
  local _, problem = pcall(steps)
  io.stderr:write(tostring(problem), "\n", vim.fn.getline(3), "\n")
  vim.cmd("cquit!")
end))
