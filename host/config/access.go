package config

// Startup is what a server does once it is up.
type Startup struct{}

// AccessControl is about rights.
type AccessControl struct{}

func defaultAccessControl() AccessControl { return AccessControl{} }
