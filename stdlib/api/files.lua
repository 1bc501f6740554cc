---@meta
-- # Files
-- Paths are below the resource's `data/`, and a file is at most 16 MiB. No `.lua` file can be written. The calls block the server, and a load
-- that fails undoes them. They fail with `invalid_path`, `path_outside_resource`, `not_found`, `not_a_file`, `not_a_directory`,
-- `file_too_large` or `io_error`.

Open77.io = {}

---A file's bytes.
---@param path string
---@return string?
---@return string? reason
function Open77.io.read(path) end

---Its value, as `json.decodeJsonc` reads it. A file with comments or trailing commas may have up to 6 MiB and
---100,000 objects and lists. Also fails with `invalid_json`.
---@param path string
---@return any
---@return string? reason
function Open77.io.readJson(path) end

---Whether a file or folder is there. A path that is refused gives nil, and not false.
---@param path string
---@return boolean?
---@return string? reason
function Open77.io.exists(path) end

---What it is. Only a file has a size.
---@param path string
---@return { name: string, type: "file"|"directory", size?: integer, modifiedUtc: string }?
---@return string? reason
function Open77.io.stat(path) end

---What is in a folder, in order of name.
---@param path? string
---@return { name: string, type: "file"|"directory", size?: integer }[]?
---@return string? reason
function Open77.io.list(path) end

---Replaces a file in one step, making its folders.
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
function Open77.io.write(path, text) end

---The same for a value. Also fails with `json_encode_failed`.
---@param path string
---@param value any
---@return boolean ok
---@return string? reason
function Open77.io.writeJson(path, value) end

---Adds to a file: the whole text, or none of it.
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
function Open77.io.append(path, text) end

---Makes a folder and its parents, unless they are there.
---@param path string
---@return boolean ok
---@return string? reason
function Open77.io.makeDirectory(path) end

---Removes a file, and never a folder.
---@param path string
---@return boolean ok
---@return string? reason
function Open77.io.remove(path) end

---Renames a file or folder. If `to` is taken it fails with `already_exists`, unless it may overwrite.
---@param from string
---@param to string
---@param overwrite? boolean
---@return boolean ok
---@return string? reason
function Open77.io.move(from, to, overwrite) end

---Copies a file, by the same rule. It needs `filesystem.read` too.
---@param from string
---@param to string
---@param overwrite? boolean
---@return boolean ok
---@return string? reason
function Open77.io.copy(from, to, overwrite) end

---Reads from `data/`, or else from the resource's own folder. Another's name fails with `cross_resource_read_denied`.
---@param resource string
---@param path string
---@return string?
---@return string? reason
function LoadResourceFile(resource, path) end

---Writes below `data/`. Another's name fails with `cross_resource_write_denied`.
---@param resource string
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
function SaveResourceFile(resource, path, text) end
