package config_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/jsonc"
)

var update = flag.Bool("update", false, "rewrite descriptions.json from the comments of the settings")

// fieldComments returns the comment of each struct field in this package, under a key such as "Network.Listen".
func fieldComments(t *testing.T) map[string]string {
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}

	comments := map[string]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if declaration, ok := node.(*ast.TypeSpec); ok {
				addFieldComments(comments, declaration)
			}
		}
	}
	return comments
}

func addFieldComments(comments map[string]string, declaration *ast.TypeSpec) {
	structure, ok := declaration.Type.(*ast.StructType)
	if !ok {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			comments[declaration.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
		}
	}
}

// commentOpening matches the words that only Go's readers need, such as "Root is " in "Root is the folder".
var commentOpening = regexp.MustCompile(`^(\w+) (?:is |are )?`)

// describeSection returns the description of each setting in a section, by the setting's full name.
func describeSection(t *testing.T, comments map[string]string, section reflect.Type, prefix string) map[string]string {
	descriptions := map[string]string{}
	for field := range section.Fields() {
		name := prefix + jsonc.Name(field)
		if field.Type.Kind() == reflect.Struct {
			maps.Copy(descriptions, describeSection(t, comments, field.Type, name+"."))
			continue
		}

		comment := comments[section.Name()+"."+field.Name]
		opening := commentOpening.FindStringSubmatch(comment)
		if opening == nil || opening[1] != field.Name {
			t.Fatalf("the setting %s needs a comment that starts with %s", name, field.Name)
		}
		rest := strings.TrimPrefix(comment, opening[0])
		descriptions[name] = strings.ToUpper(rest[:1]) + rest[1:]
	}
	return descriptions
}

func TestDescriptionsAreCurrent(t *testing.T) {
	want := describeSection(t, fieldComments(t), reflect.TypeFor[config.Config](), "")
	if maps.Equal(config.Descriptions(), want) {
		return
	}
	if !*update {
		t.Fatal("descriptions.json is out of date; run go test ./host/config -update")
	}

	data, err := json.Marshal(want, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("descriptions.json", append(data, '\n'), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheEditorSchemaDescribesNestedSettings(t *testing.T) {
	type schema struct {
		Description string            `json:"description"`
		Default     any               `json:"default"`
		Properties  map[string]schema `json:"properties"`
	}
	descriptions := map[string]string{"network.tls.cert": "A certificate."}
	var root schema
	if err := json.Unmarshal(jsonc.Schema(config.Default(), descriptions), &root); err != nil {
		t.Fatal(err)
	}

	cert := root.Properties["network"].Properties["tls"].Properties["cert"]
	if cert.Description != "A certificate." || cert.Default != "" {
		t.Errorf("network.tls.cert has the schema %+v", cert)
	}
}
