// Package config holds the settings of a server.
//
// A [Config] has one field for each section of the file server.jsonc. Never build a Config from nothing, because most
// of its zero values are not valid settings. Start from [Default] and assign the fields that you want to change, or
// call [Load] to read a server's folder as the readyroom command does. Then pass the result to the host.
//
// [Load] and [Config.Set] refuse an unknown key and a value of the wrong type. They also enforce the limits in a
// field's range and oneof tags. Nothing in this package checks a value that Go code assigns directly.
//
// The comment of each setting is also the description that server owners read, in docs/server.md and in their editor.
// So these comments call other settings by their names in the file, such as network.listen. After you add a setting or
// change its comment, regenerate the descriptions and then the manual:
//
//	go test ./host/config -update
//	go test ./cmd/readyroom -run TestGeneratedTablesAreCurrent -update
package config
