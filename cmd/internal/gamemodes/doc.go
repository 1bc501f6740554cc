// Package gamemodes has the tests and benchmarks of the bundled gamemodes that need
// many hosts, statistics or a schema. Their rules are tested in Lua, beside them.
package gamemodes
