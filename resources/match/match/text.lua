-- All that the match says to players.

local TEXT = {
	how_auto = "The match starts by itself once both teams are connected.",
	how_manual = "Type !ready when you are ready.",
	how_external = "The match starts when the organiser starts it.",
	warmup = "Warmup: %s against %s.",

	ready = "%s is ready (%d/%d).",
	unready = "%s is no longer ready (%d/%d).",
	already_ready = "You are ready already.",
	already_unready = "You are not marked as ready.",
	still_joining = "You cannot ready up until you have finished joining.",
	reminder = "Not ready: %s.",

	forced = "%s forced %s ready.",
	already_forced = "That has been done already: %s was forced ready.",
	covered = "You cannot unready: %s was forced ready.",
	only_captain = "Only your captain can force the team ready.",
	only_named_captain = "Only your captain, %s, can force the team ready.",
	not_awaited = "The match does not wait for the spectators, so you have nothing to force.",
	too_few = "At least %d of your team must be here before you force it ready.",

	warning = "%s left to ready up.",
	warning_naming = "%s left to ready up. Waiting for %s.",
	both_teams = "both teams",
	time_added = "The organiser added time: %s left to ready up.",
	countdown = "The match starts in %d seconds.",
	count = "%d...",
	your_team = "You play for %s.",

	map_loading = "Loading the map %s.",
	map_failed = "The game could not load the map %s.",
	map_changed = "The map has changed, so the match starts over.",
	restart_failed = "The game could not restart the map, so the match starts over.",
	game_lost = "The connection to the game was lost, so the match starts over.",
	no_score = "The map has ended without a score. The organiser gives the result.",

	cannot_pause = "This game cannot pause.",
	only_live_pause = "Only the teams can pause, and only while the match is live.",
	pause_pending = "The game has yet to answer the last request.",
	paused = "%s paused the match. It goes on when both teams type !unpause.",
	already_paused = "The match is paused. It goes on when both teams type !unpause.",
	not_paused = "The match is not paused.",
	would_resume = "%s typed !unpause.",
	already_agreed = "Your team has typed !unpause already.",
	resumed = "The pause is over.",
	pause_failed = "The game did not pause.",
	resume_failed = "The game did not resume.",

	knife = "Knife round! The winners choose their side.",
	knife_won = "%s won the knife round. Their captain has %d seconds for !stay, !swap, !ct or !t.",
	not_chooser = "Only your captain can choose the side.",
	chose_stay = "%s stay on their side.",
	chose_swap = "%s swap sides.",
	live = "The match is live.",
	fixed_sides = "You cannot change sides: they follow the roster.",

	end_ready_timeout = "The match is canceled: not everyone was ready in time.",
	end_canceled = "The match was canceled.",
	end_abandoned = "The match was abandoned.",
	end_interrupted = "The match was interrupted.",
	end_played = "The match is over: %s %d, %s %d.",

	kick_stranger = "You are not on the roster of this match.",
	kick_over = "The match is over.",
}

local text = {}

---@param key string
---@return string
function text.of(key, ...)
	return TEXT[key]:format(...)
end

---Tells one player.
---@param id integer
---@param key string
function text.tell(id, key, ...)
	Open77.chat.send(id, { author = "match", text = text.of(key, ...) })
end

---Tells everyone.
---@param key string
function text.announce(key, ...)
	text.tell(-1, key, ...)
end

return text
