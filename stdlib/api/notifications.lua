---@meta
-- # Notifications

Open77.notifications = {}

---@alias NotificationType "info"|"success"|"warning"|"error"

---@alias NotificationPosition "middle_left"|"top_left"|"top_center"|"top_right"|"bottom_left"|"bottom_center"|"bottom_right"

---@class Notification
---@field message? string One line of 1 to 384 bytes. A new notification needs it.
---@field title? string At most 96 bytes.
---@field icon? string A badge of text, at most 16 bytes.
---@field type? NotificationType "info" unless given.
---@field position? NotificationPosition "middle_left" unless given.
---@field durationMs? integer From 750 to 120,000, or 0 to stay; 5,000 unless given.
---@field progress? boolean Whether a bar shows the time left; true unless given.
---@field color? string As "#RRGGBB", in place of the type's colour.
---@field data? table Goes to the client as it is.
---@field id? string 1 to 96 letters, digits and `_:.-`. The host makes one up unless it is given.
---@field replace? boolean Lets `id` be that of a notification that is on show.
---@field text? string Another name for `message`.
---@field kind? NotificationType Another name for `type`.
---@field duration? integer Another name for `durationMs`.

---Shows a short notice to a player, or with -1 to all, and gives its id. It goes when this resource ends.
---Fails with `invalid_target`, `duplicate_notification_id`, `notification_limit`, or `invalid_` and what is wrong.
---@param playerId PlayerId
---@param definition Notification
---@return string? id
---@return string? reason
function Open77.notifications.send(playerId, definition) end

---Shows a notice to everyone who is connected. One id stands for all the copies.
---@param definition Notification
---@return string? id
---@return string? reason
function Open77.notifications.broadcast(definition) end

---Changes the given fields of one of this resource's notifications, and starts its time again.
---Fails with `notification_not_found` unless it is on show.
---@param id string
---@param patch Notification
---@return boolean ok
---@return string? reason
function Open77.notifications.update(id, patch) end

---Takes one of this resource's notifications away. That succeeds for one that has lately expired, too.
---Fails with `notification_not_found`.
---@param id string
---@return boolean ok
---@return string? reason
function Open77.notifications.dismiss(id) end

---Takes all of this resource's notifications from a player or, with no id, from everyone.
---@param playerId? PlayerId
---@return boolean ok
---@return string? reason
function Open77.notifications.clear(playerId) end
