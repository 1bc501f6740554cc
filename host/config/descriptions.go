package config

import (
	_ "embed" // The descriptions are embedded.

	"github.com/go-json-experiment/json"
)

// descriptionsJSON is generated from the comments of the settings, because a running program cannot read its own
// comments. TestDescriptionsAreCurrent writes the file.
//
//go:embed descriptions.json
var descriptionsJSON []byte

// Descriptions returns a sentence or two about each setting, for a manual or an editor to show. The keys are the
// settings' full names, such as network.tls.cert.
func Descriptions() map[string]string {
	var descriptions map[string]string
	if err := json.Unmarshal(descriptionsJSON, &descriptions); err != nil {
		panic("config: descriptions.json is damaged: " + err.Error())
	}
	return descriptions
}
