// Package gamemodes has the tests and benchmarks of the bundled gamemodes that need
// many hosts, statistics, a schema or a game on the link.
// Their other rules are tested in Lua, beside them.
package gamemodes
