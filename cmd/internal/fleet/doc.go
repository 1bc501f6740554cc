// Package fleet spreads matches over hosts, through NATS JetStream. A fleet called N keeps these in NATS:
//
//	N_matches  a work queue of match configs, on the subject N.matches
//	N_claims   a bucket in which the host that creates a match's key becomes its only host
//	N_hosts    a bucket whose keys expire unless their hosts renew them
//	N_events   every host's event log, on the subjects N.events.ALLOCATION
//	N_keys     a bucket with the ticket key, unless READYROOM_TICKET_KEY gives it
//
// A request on N.command.MATCH_ID is a controller command for that match.
//
// An organiser uses a [Fleet] to queue matches and to follow them. A host takes part as a [Member], which announces
// the host, claims and loads matches, and publishes the host's events. What a match is, the fleet leaves to a
// [Gamemode].
package fleet
