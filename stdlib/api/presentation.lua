---@meta
-- # What a player's game shows
-- The host keeps this state and [tells the client](server.md), whose game must carry it out. The calls about eyes,
-- models, wanted levels and drive-bys refuse an id with `invalid_player` or `player_unavailable`.

---@class FadeOptions
---@field timeoutMs? number

---Blacks out the player's screen, or gives it back, over `durationMs` (0 to 10,000, default 500). The client gives it
---back by itself after `timeoutMs` (1,000 to 60,000, default 15,000).
---@param id PlayerId
---@param out boolean
---@param durationMs? number
---@param options? FadeOptions
---@return boolean ok
---@return string? reason
function Open77.players.fade(id, out, durationMs, options) end

---`fade` to black.
---@param id PlayerId
---@param durationMs? number
---@param options? FadeOptions
---@return boolean ok
---@return string? reason
function Open77.players.fadeOut(id, durationMs, options) end

---`fade` back.
---@param id PlayerId
---@param durationMs? number
---@return boolean ok
---@return string? reason
function Open77.players.fadeIn(id, durationMs) end

---@class ScreenRegion
---@field x integer
---@field y integer
---@field w integer
---@field h integer

---@class ScreenshotOptions
---@field url string
---@field format? "jpeg"|"png"
---@field quality? integer
---@field scale? number
---@field region? ScreenRegion
---@field includeOverlay? boolean
---@field settleFrames? integer
---@field maxBytes? integer
---@field encoding? "multipart"|"json"
---@field field? string
---@field filename? string
---@field headers? table<string, string>
---@field fields? table<string, string>
---@field timeoutMs? integer
---@field timeout? integer

---Asks the client to take a picture and upload it to `url`. The promise has the client's answer, or fails with
---`callback_timeout` after `timeout` ms, by default 20,000. `quality` is 1 to 100, `scale` 0.05 to 1, and `timeoutMs`,
---for the upload, 1,000 to 60,000. A wrong option has a reason of its own, such as `invalid_url`.
---@param id PlayerId
---@param options ScreenshotOptions
---@return Promise?
---@return string? reason
function Open77.players.requestScreenshot(id, options) end

---@class HoloCallOptions
---@field durationMs? integer

---Makes or drops this resource's claim that the player's eyes glow. It ends after `durationMs` (up to 600,000, or 0
---for never), when they die, and when this resource stops or reloads.
---@param id PlayerId
---@param enabled boolean
---@param options? HoloCallOptions
---@return boolean ok
---@return string? reason
function Open77.players.setHoloCallEyes(id, enabled, options) end

---Whether any resource has such a claim.
---@param id PlayerId
---@return boolean?
---@return string? reason
function Open77.players.getHoloCallEyes(id) end

---@class ModelOptions
---@field appearance? string
---@field durationMs? integer
---@field resetOnDeath? boolean

---Gives a living player the look of a `Character.NAME`, until `durationMs` (up to a day) has passed or this resource
---stops or reloads. Their client has 20 s to confirm it. Setting the same again only renews the time. Fails with
---`invalid_record`, `invalid_appearance`, `invalid_duration` or `model_owned_by_other_resource`.
---@param id PlayerId
---@param record string
---@param options? ModelOptions
---@return boolean ok
---@return integer|string revisionOrReason
function Open77.players.setModel(id, record, options) end

---Gives them their own look back. Fails with `model_owned_by_other_resource`.
---@param id PlayerId
---@return boolean ok
---@return string? reason
function Open77.players.resetModel(id) end

---@class PlayerModel
---@field player integer
---@field record string
---@field appearance string
---@field revision integer
---@field ready boolean
---@field resetOnDeath boolean
---@field remainingMs? integer

---The look that was set, or nil for their own.
---@param id PlayerId
---@return PlayerModel?
---@return string? reason
function Open77.players.getModel(id) end

---Whether their client has confirmed it.
---@param id PlayerId
---@return boolean?
---@return string? reason
function Open77.players.isModelReady(id) end

---@class AttachOptions
---@field parentType "player"|"vehicle"
---@field parentId PlayerId
---@field bone? string
---@field pose? string
---@field offset? Axes
---@field rotation? Axes

---@class Attachment
---@field id string
---@field revision integer
---@field playerId integer
---@field incarnation integer
---@field bucket integer
---@field parentType string
---@field parentId string
---@field parentIncarnation integer
---@field bone string
---@field pose string
---@field offset Position
---@field rotation Position
---@field phase "pending"|"active"|"ended"
---@field reason string

---Binds a living player to another, whom their game is to follow. It is `pending` until their client confirms it,
---within 15 s. It ends when this resource stops or reloads, and when either dies, leaves or changes bucket. An offset
---goes up to 1,000 each way, and a rotation up to 360. `expectedRevision` is 0 for no binding. Fails with
---`invalid_attachment`, `parent_unavailable` (always for a vehicle), `wrong_bucket`, `attachment_cycle`,
---`owned_by_another_resource`, `invalid_revision` or `stale_revision`.
---@param id PlayerId
---@param options AttachOptions
---@param expectedRevision? integer
---@return Attachment?
---@return string? reason
function Open77.players.attach(id, options, expectedRevision) end

---Ends this resource's binding of the player.
---@param id PlayerId
---@param expectedRevision? integer
---@return boolean? ok
---@return string? reason
function Open77.players.detach(id, expectedRevision) end

---The player's binding, if they have one.
---@param id PlayerId
---@return Attachment?
---@return string? reason
function Open77.players.getAttachment(id) end

---This resource's bindings, by player id.
---@return Attachment[]
function Open77.players.listAttachments() end

---Sets how badly the game's police want the player, from 0 to 5 but at most their ceiling. Fails with
---`invalid_wanted_level`.
---@param id PlayerId
---@param level integer
---@return { level: integer, requested: integer, maxLevel: integer }?
---@return string? reason
function Open77.players.setWanted(id, level) end

---Sets the ceiling, at first 5, and lowers the level to it.
---@param id PlayerId
---@param level integer
---@return { level: integer, maxLevel: integer }?
---@return string? reason
function Open77.players.setMaxWanted(id, level) end

---What was set.
---@param id PlayerId
---@return { level: integer, maxLevel: integer, enabled: boolean }?
---@return string? reason
function Open77.players.getWanted(id) end

---With false, forbids the player to shoot from a vehicle, until this resource allows it, stops or reloads.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setDriveByEnabled(id, enabled) end

---Whether no resource forbids that.
---@param id PlayerId
---@return boolean?
---@return string? reason
function Open77.players.isDriveByEnabled(id) end

---Calls `Open77.vehicles.getPlayerSeat`. This and the next five fail with `vehicles_unavailable` unless a game or a
---resource provides their function.
---@param id PlayerId
---@return table?
---@return string? reason
function Open77.players.getVehicleSeat(id) end

---@class SeatOptions
---@field moveBucket? boolean
---@field exitLocked? boolean
---@field lockExit? boolean

---Calls `Open77.vehicles.warpPlayerIntoVehicle`.
---@param id PlayerId
---@param vehicle integer|string
---@param seat integer|string
---@param options? SeatOptions
---@return boolean ok
---@return string? reason
function Open77.players.warpIntoVehicle(id, vehicle, seat, options) end

---Calls `Open77.vehicles.taskPlayerEnter`.
---@param id PlayerId
---@param vehicle integer|string
---@param seat integer|string
---@param options? SeatOptions
---@return boolean ok
---@return string? reason
function Open77.players.taskEnterVehicle(id, vehicle, seat, options) end

---Calls `Open77.vehicles.taskPlayerLeave`.
---@param id PlayerId
---@param vehicle? integer|string
---@return boolean ok
---@return string? reason
function Open77.players.taskLeaveVehicle(id, vehicle) end

---Calls `Open77.vehicles.forcePlayerOutOfVehicle`.
---@param id PlayerId
---@param vehicle? integer|string
---@return boolean ok
---@return string? reason
function Open77.players.forceOutOfVehicle(id, vehicle) end

---Calls `Open77.vehicles.setPlayerExitLocked`.
---@param id PlayerId
---@param locked boolean
---@param vehicle? integer|string
---@return boolean ok
---@return string? reason
function Open77.players.setVehicleExitLocked(id, locked, vehicle) end
