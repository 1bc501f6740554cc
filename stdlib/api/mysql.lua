---@meta
-- # SQL
-- See [SQL](storage.md#sql). Each query has two forms. `MySQL.query(sql, values, callback)` calls back with the result or `nil, reason`, and
-- `MySQL.query.await(sql, values)` gives the result or raises the reason. Both need `database.access`.

---The database.
MySQL = {}

---Gives the rows or, for a statement that only changes some, `{ affectedRows, insertId }`.
---@class MySQL.query
---@overload fun(sql: string, values?: table|function, callback?: fun(result: table, reason: string?)): boolean, string?
MySQL.query = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return table
function MySQL.query.await(sql, values) end

---Gives the first row.
---@class MySQL.single
---@overload fun(sql: string, values?: table|function, callback?: fun(result: table?, reason: string?)): boolean, string?
MySQL.single = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return table?
function MySQL.single.await(sql, values) end

---Gives the first column of the first row.
---@class MySQL.scalar
---@overload fun(sql: string, values?: table|function, callback?: fun(result: any, reason: string?)): boolean, string?
MySQL.scalar = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return any
function MySQL.scalar.await(sql, values) end

---Gives the new id, which is a string from 2^63 on.
---@class MySQL.insert
---@overload fun(sql: string, values?: table|function, callback?: fun(result: integer, reason: string?)): boolean, string?
MySQL.insert = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return integer
function MySQL.insert.await(sql, values) end

---Gives the count of rows that matched.
---@class MySQL.update
---@overload fun(sql: string, values?: table|function, callback?: fun(result: integer, reason: string?)): boolean, string?
MySQL.update = {}

---The same, waiting.
---@param sql string
---@param values? table
---@return integer
function MySQL.update.await(sql, values) end

---Runs 1 to 64 statements, each SQL or `{ query = sql, values = {...} }`, so that all take effect or none. `values` serves
---the statements that have none of their own.
---@class MySQL.transaction
---@overload fun(statements: (string|table)[], values?: table|function, callback?: fun(ok: boolean, reason: string?)): boolean, string?
MySQL.transaction = {}

---The same, waiting. It raises an error for statements that cannot be sent, but gives `false, reason` for a rollback.
---@param statements (string|table)[]
---@param values? table
---@return boolean ok
---@return string? reason
function MySQL.transaction.await(statements, values) end

---Runs a function once the database is reachable. Fails with `database_unavailable` if there is none.
---@param body function
---@return boolean ok
---@return string? reason
function MySQL.ready(body) end

---Whether it has been reached. Until then the reason is `database_unavailable`, `database_connecting` or `database_unreachable`. A later outage
---shows only as queries that fail.
---@return boolean ok
---@return string? reason
function MySQL.isReady() end
