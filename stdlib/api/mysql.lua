---@meta
-- # SQL
-- [Storing things](storage.md#sql) explains set-up, values, order and failures. Each kind of query has two forms, and
-- both need the permission `database.access`. `MySQL.query(sql, values, callback)` calls the callback with the result,
-- or with `nil, reason`. `MySQL.query.await(sql, values)` waits and returns the result, or raises the reason as an
-- error.

---The table of functions for the server's database.
MySQL = {}

---The table has the statement's values. A query without values may have its callback in this place.
---@alias SqlValues table|function

---Runs a statement. The result is the list of rows or, for a statement that only changes rows,
---`{ affectedRows, insertId }`.
---@class MySQL.query
---@overload fun(sql: string, values?: SqlValues, callback?: fun(result: table, reason: string?)): boolean, string?
MySQL.query = {}

---Waits for the result of `MySQL.query`.
---@param sql string
---@param values? table
---@return table
function MySQL.query.await(sql, values) end

---Runs a query. The result is its first row.
---@class MySQL.single
---@overload fun(sql: string, values?: SqlValues, callback?: fun(result: table?, reason: string?)): boolean, string?
MySQL.single = {}

---Waits for the result of `MySQL.single`.
---@param sql string
---@param values? table
---@return table?
function MySQL.single.await(sql, values) end

---Runs a query. The result is the first column of its first row.
---@class MySQL.scalar
---@overload fun(sql: string, values?: SqlValues, callback?: fun(result: any, reason: string?)): boolean, string?
MySQL.scalar = {}

---Waits for the result of `MySQL.scalar`.
---@param sql string
---@param values? table
---@return any
function MySQL.scalar.await(sql, values) end

---Runs an insert. The result is the new row's id, which is a string if it is 2^63 or more.
---@class MySQL.insert
---@overload fun(sql: string, values?: SqlValues, callback?: fun(result: integer, reason: string?)): boolean, string?
MySQL.insert = {}

---Waits for the result of `MySQL.insert`.
---@param sql string
---@param values? table
---@return integer
function MySQL.insert.await(sql, values) end

---Runs a statement that changes rows. The result is the number of rows that matched.
---@class MySQL.update
---@overload fun(sql: string, values?: SqlValues, callback?: fun(result: integer, reason: string?)): boolean, string?
MySQL.update = {}

---Waits for the result of `MySQL.update`.
---@param sql string
---@param values? table
---@return integer
function MySQL.update.await(sql, values) end

---@alias TransactionDone fun(ok: boolean, reason: string?)

---Runs 1 to 64 statements so that all of them take effect, or none does. Each statement is SQL text or
---`{ query = sql, values = {...} }`. The argument `values` serves the statements that have no values of their own.
---@class MySQL.transaction
---@overload fun(statements: (string|table)[], values?: SqlValues, callback?: TransactionDone): boolean, string?
MySQL.transaction = {}

---Waits for the result of `MySQL.transaction`. It raises an error if the statements cannot be sent, but returns
---`false, reason` if the transaction is rolled back.
---@param statements (string|table)[]
---@param values? table
---@return boolean ok
---@return string? reason
function MySQL.transaction.await(statements, values) end

---Runs a function as soon as the database is reachable. Fails with `database_unavailable` if no database is set up.
---@param body function
---@return boolean ok
---@return string? reason
function MySQL.ready(body) end

---Returns whether the host has reached the database since it started. Until then, the reason is `database_unavailable`,
---`database_connecting` or `database_unreachable`. A later outage does not change the result, and shows only as queries
---that fail.
---@return boolean ok
---@return string? reason
function MySQL.isReady() end
