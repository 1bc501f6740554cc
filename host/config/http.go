package config

// HTTP is about requests that resources make.
type HTTP struct{}

func defaultHTTP() HTTP { return HTTP{} }

// HTTPHandlers is about requests that resources answer.
type HTTPHandlers struct{}

func defaultHTTPHandlers() HTTPHandlers { return HTTPHandlers{} }
