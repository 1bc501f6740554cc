package config

// Controller is the link to a backend.
type Controller struct{}

func defaultController() Controller { return Controller{} }

// Fleet joins hosts over NATS.
type Fleet struct{}

func defaultFleet() Fleet { return Fleet{} }
