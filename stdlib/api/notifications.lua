---@meta
-- # Notifications
-- A [notification](chat.md#notifications) is a short notice that appears over the game.

Open77.notifications = {}

---@alias NotificationType "info"|"success"|"warning"|"error"

---@alias NotificationPosition
---| "middle_left"
---| "top_left"
---| "top_center"
---| "top_right"
---| "bottom_left"
---| "bottom_center"
---| "bottom_right"

---@class Notification
---@field message? string The text, as one line of 1 to 384 bytes. A new notification must have a message.
---@field title? string A heading of at most 96 bytes.
---@field icon? string A badge of text, of at most 16 bytes.
---@field type? NotificationType The default is "info".
---@field position? NotificationPosition The default is "middle_left".
---@field durationMs? integer How long it shows: 750 to 120,000, or 0 for no limit. The default is 5,000.
---@field progress? boolean Whether a bar shows the time left. The default is true.
---@field color? string A colour as "#RRGGBB", which replaces the colour of the type.
---@field data? table Extra data, which the client receives unchanged.
---@field id? string An id of 1 to 96 letters, digits and `_:.-`. By default the host generates the id.
---@field replace? boolean Whether to replace a notification with the same `id` that is still showing.
---@field text? string Another name for `message`.
---@field kind? NotificationType Another name for `type`.
---@field duration? integer Another name for `durationMs`.

---Shows a notification to a player, or to everyone if `playerId` is -1, and returns its id. The notification disappears
---if this resource stops or reloads. Fails with `invalid_target`, `duplicate_notification_id` or `notification_limit`,
---or with a reason that names the wrong field, such as `invalid_title`.
---@param playerId PlayerId
---@param definition Notification
---@return string? id
---@return string? reason
function Open77.notifications.send(playerId, definition) end

---Shows a notification to everyone who is connected. The returned id refers to all of the copies.
---@param definition Notification
---@return string? id
---@return string? reason
function Open77.notifications.broadcast(definition) end

---Changes the given fields of one of this resource's notifications, and restarts its time. Fails with
---`notification_not_found` unless the notification is showing.
---@param id string
---@param patch Notification
---@return boolean ok
---@return string? reason
function Open77.notifications.update(id, patch) end

---Removes one of this resource's notifications. The call also succeeds for a notification that expired recently. Fails
---with `notification_not_found`.
---@param id string
---@return boolean ok
---@return string? reason
function Open77.notifications.dismiss(id) end

---Removes all of this resource's notifications from a player's screen, or from everyone's if `playerId` is nil.
---@param playerId? PlayerId
---@return boolean ok
---@return string? reason
function Open77.notifications.clear(playerId) end
