// Package fleet spreads matches over hosts, through NATS JetStream. A fleet called N keeps these in NATS:
//
//	N_matches  a work queue of match configs, on the subject N.matches
//	N_claims   a bucket in which the host that creates a match's key becomes its only host, for good
//	N_hosts    a bucket whose keys expire unless their hosts renew them
//	N_events   every host's event log, on the subjects N.events.ALLOCATION
//	N_keys     a bucket with the ticket keys, unless READYROOM_TICKET_KEY gives the key
//
// A request on N.command.MATCH_ID is a controller command for that match. A message on N.changed tells the hosts
// that a stream has been made or a ticket key added.
//
// An organiser uses a [Fleet] to queue matches and to follow them. A host takes part as a [Member], which announces
// the host, claims and loads matches, and publishes the host's events. It remembers its part of all this on disk,
// and puts it back if NATS loses it. What a match is, the fleet leaves to a [Gamemode].
package fleet
