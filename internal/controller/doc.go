// Package controller links a host to its controller: commands come in, and one durable, numbered log of events
// goes out. The package host/control is its public face.
//
// A [Link] is a host's end. It routes each [Command] to the resource that has registered its type, and answers
// once all that the command has caused is stored. It appends the events that resources emit to the [Log]. A
// [Feed] delivers that log to one receiver through a [Sender], such as [Webhook].
//
// A resource may leave two things with the link. Its context is fields that all of its events and replies carry.
// Its will is events that the link emits in its name if it stops, fails or is cut off by a crash.
package controller
