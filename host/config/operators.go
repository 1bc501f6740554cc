package config

// RCON is the Source RCON listener.
type RCON struct{}

// TLS encrypts the main port.
type TLS struct{}
