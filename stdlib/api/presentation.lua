---@meta
-- # What a player's game shows
-- The host keeps the state that these functions set, and [tells the client](clients.md#player-frames), whose game must
-- carry out the effect. The functions for eyes, models, wanted levels and drive-bys refuse a bad id with
-- `invalid_player` or `player_unavailable`.

---@class FadeOptions
---@field timeoutMs? number

---Fades the player's screen to black if `out` is true, and back in otherwise. The fade takes `durationMs` (0 to 10,000,
---default 500). The client fades back in by itself after `timeoutMs` (1,000 to 60,000, default 15,000).
---@param id PlayerId
---@param out boolean
---@param durationMs? number
---@param options? FadeOptions
---@return boolean ok
---@return string? reason
function Open77.players.fade(id, out, durationMs, options) end

---Fades the player's screen to black, as `fade` does.
---@param id PlayerId
---@param durationMs? number
---@param options? FadeOptions
---@return boolean ok
---@return string? reason
function Open77.players.fadeOut(id, durationMs, options) end

---Fades the player's screen back in, as `fade` does.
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

---Asks the client to take a screenshot and upload it to `url`. The promise resolves to the client's answer, or is
---rejected with `callback_timeout` after `timeout` ms (default 20,000). `quality` is from 1 to 100, and `scale` from
---0.05 to 1. `timeoutMs` limits the upload, and is from 1,000 to 60,000. Each wrong option fails with a reason of its
---own, such as `invalid_url`.
---@param id PlayerId
---@param options ScreenshotOptions
---@return Promise?
---@return string? reason
function Open77.players.requestScreenshot(id, options) end

---@class HoloCallOptions
---@field durationMs? integer

---Turns the glow of the player's eyes on or off on this resource's behalf. Each resource has its own claim. A claim
---ends after `durationMs` (up to 600,000, or 0 for no limit), when the player dies, and when its resource stops or
---reloads.
---@param id PlayerId
---@param enabled boolean
---@param options? HoloCallOptions
---@return boolean ok
---@return string? reason
function Open77.players.setHoloCallEyes(id, enabled, options) end

---Returns whether any resource makes the player's eyes glow.
---@param id PlayerId
---@return boolean?
---@return string? reason
function Open77.players.getHoloCallEyes(id) end

---@class ModelOptions
---@field appearance? string
---@field durationMs? integer
---@field resetOnDeath? boolean

---Makes a living player look like a character, whose `record` has the form `Character.NAME`. The model lasts until
---`durationMs` (up to a day) has passed, or until this resource stops or reloads. The client has 20 s to confirm the
---model. Setting the same model again only renews its time. Fails with `invalid_record`, `invalid_appearance`,
---`invalid_duration` or `model_owned_by_other_resource`.
---@param id PlayerId
---@param record string
---@param options? ModelOptions
---@return boolean ok
---@return integer|string revisionOrReason
function Open77.players.setModel(id, record, options) end

---Gives the player their own look back. Fails with `model_owned_by_other_resource`.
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

---Returns the model that was set for the player, or nil if they have their own look.
---@param id PlayerId
---@return PlayerModel?
---@return string? reason
function Open77.players.getModel(id) end

---Returns whether the player's client has confirmed the model.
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

---Attaches a living player to another player, the parent, so that their game makes them follow the parent. The
---attachment is `pending` until the client confirms it, which it must do within 15 s. It ends when this resource stops
---or reloads, and when either player dies, leaves or changes bucket.
---
---An offset may be up to 1,000 in each direction, and a rotation up to 360. An `expectedRevision` of 0 expects that the
---player has no attachment. Fails with `invalid_attachment`, `parent_unavailable` (always, for a vehicle),
---`wrong_bucket`, `attachment_cycle`, `owned_by_another_resource`, `invalid_revision` or `stale_revision`.
---@param id PlayerId
---@param options AttachOptions
---@param expectedRevision? integer
---@return Attachment?
---@return string? reason
function Open77.players.attach(id, options, expectedRevision) end

---Ends the attachment that this resource made for the player.
---@param id PlayerId
---@param expectedRevision? integer
---@return boolean? ok
---@return string? reason
function Open77.players.detach(id, expectedRevision) end

---Returns the player's attachment, or nil if they have none.
---@param id PlayerId
---@return Attachment?
---@return string? reason
function Open77.players.getAttachment(id) end

---Returns this resource's attachments, in order of player id.
---@return Attachment[]
function Open77.players.listAttachments() end

---Sets the player's wanted level, which says how badly the game's police want them. The level is from 0 to 5, and is
---capped at the player's maximum. Fails with `invalid_wanted_level`.
---@param id PlayerId
---@param level integer
---@return { level: integer, requested: integer, maxLevel: integer }?
---@return string? reason
function Open77.players.setWanted(id, level) end

---Sets the player's maximum wanted level, which starts at 5. A current level above the new maximum is lowered to it.
---@param id PlayerId
---@param level integer
---@return { level: integer, maxLevel: integer }?
---@return string? reason
function Open77.players.setMaxWanted(id, level) end

---Returns the player's wanted level and their maximum.
---@param id PlayerId
---@return { level: integer, maxLevel: integer, enabled: boolean }?
---@return string? reason
function Open77.players.getWanted(id) end

---Forbids the player to shoot from a vehicle, if `enabled` is false. That lasts until this resource allows it again,
---stops or reloads.
---@param id PlayerId
---@param enabled boolean
---@return boolean ok
---@return string? reason
function Open77.players.setDriveByEnabled(id, enabled) end

---Returns whether the player may shoot from a vehicle, which is so unless some resource forbids it.
---@param id PlayerId
---@return boolean?
---@return string? reason
function Open77.players.isDriveByEnabled(id) end

---Calls `Open77.vehicles.getPlayerSeat`. This function and the next five only pass the call on. Each fails with
---`vehicles_unavailable` unless a game or a resource provides the function that it calls.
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
