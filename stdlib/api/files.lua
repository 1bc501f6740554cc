---@meta
-- # Files
-- Paths are relative to the resource's [`data/` folder](storage.md#files). A file may have up to 16 MiB, and a script
-- cannot write a `.lua` file. The server does nothing else while one of these calls runs. If a resource fails to load,
-- the changes that it made while loading are undone.
--
-- The calls fail with `invalid_path`, `path_outside_resource`, `not_found`, `not_a_file`, `not_a_directory`,
-- `file_too_large` or `io_error`.

Open77.io = {}

---Returns a file's content.
---@param path string
---@return string?
---@return string? reason
function Open77.io.read(path) end

---Returns the value in a JSON file, read as `json.decodeJsonc` reads it. A file with comments or trailing commas may
---have up to 6 MiB and 100,000 objects and lists. Also fails with `invalid_json`.
---@param path string
---@return any
---@return string? reason
function Open77.io.readJson(path) end

---Returns whether a file or folder exists. For a path that is refused, the result is nil and not false.
---@param path string
---@return boolean?
---@return string? reason
function Open77.io.exists(path) end

---Describes a file or folder. Only a file has a `size`.
---@param path string
---@return { name: string, type: "file"|"directory", size?: integer, modifiedUtc: string }?
---@return string? reason
function Open77.io.stat(path) end

---Returns the entries of a folder, sorted by name.
---@param path? string
---@return { name: string, type: "file"|"directory", size?: integer }[]?
---@return string? reason
function Open77.io.list(path) end

---Creates or replaces a file in one step, and creates any missing folders.
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
function Open77.io.write(path, text) end

---Writes a value to a file as JSON, in the same way as `write`. Also fails with `json_encode_failed`.
---@param path string
---@param value any
---@return boolean ok
---@return string? reason
function Open77.io.writeJson(path, value) end

---Appends text to a file. Either the whole text is added, or none of it.
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
function Open77.io.append(path, text) end

---Creates a folder and its parents, unless they already exist.
---@param path string
---@return boolean ok
---@return string? reason
function Open77.io.makeDirectory(path) end

---Removes a file. It never removes a folder.
---@param path string
---@return boolean ok
---@return string? reason
function Open77.io.remove(path) end

---Renames a file or folder. If `to` exists, the call fails with `already_exists`, unless `overwrite` is true.
---@param from string
---@param to string
---@param overwrite? boolean
---@return boolean ok
---@return string? reason
function Open77.io.move(from, to, overwrite) end

---Copies a file. If `to` exists, the call fails with `already_exists`, unless `overwrite` is true. Copying also needs
---the permission `filesystem.read`.
---@param from string
---@param to string
---@param overwrite? boolean
---@return boolean ok
---@return string? reason
function Open77.io.copy(from, to, overwrite) end

---Reads a file from `data/` or, if it is not there, from the resource's own folder. The name of another resource fails
---with `cross_resource_read_denied`.
---@param resource string
---@param path string
---@return string?
---@return string? reason
function LoadResourceFile(resource, path) end

---Writes a file in `data/`. The name of another resource fails with `cross_resource_write_denied`.
---@param resource string
---@param path string
---@param text string
---@return boolean ok
---@return string? reason
function SaveResourceFile(resource, path, text) end
