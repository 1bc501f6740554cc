package config

// Convars are named values for scripts.
type Convars map[string]any
