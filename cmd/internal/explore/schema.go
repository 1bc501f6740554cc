package explore

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/text"
)

// maxSchemaBytes limits a .sql file that is read for its tables. A larger one is a dump of data.
const maxSchemaBytes = 1 << 20

// schema is what the resources' SQL shows of their tables. It only serves to make rows look
// right, so it reads the usual forms of SQL and passes over the rest.
type schema struct {
	// columns has each table's columns, by its name in lower case.
	columns map[string][]string
	// definitions has what follows a column's name in CREATE TABLE, by TABLE.COLUMN and by COLUMN alone.
	definitions map[string]string
}

func newSchema() *schema {
	return &schema{columns: map[string][]string{}, definitions: map[string]string{}}
}

var (
	// columnList matches up to the parenthesis before a table's columns. The table's name may be a format's %s.
	columnList = regexp.MustCompile(`(?i)\b(CREATE\s+TABLE(?:\s+IF\s+NOT\s+EXISTS)?|` +
		"(?:INSERT(?:\\s+IGNORE)?|REPLACE)\\s+INTO)\\s+`?([\\w%]+)`?\\s*\\(")
	columnDefinition = regexp.MustCompile("(?s)^`?(\\w+)`?\\s*(.*)")
	tableConstraint  = regexp.MustCompile(`(?i)^(PRIMARY|UNIQUE|KEY|INDEX|CONSTRAINT|FOREIGN|CHECK|FULLTEXT)\b`)
)

// learnFrom reads a resource's scripts and its .sql files.
func (s *schema) learnFrom(b *catalog.Bundle, plan *rig.Plan) {
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		if b.IsServerSide(name) {
			s.learn(b.Files[name].Source)
		}
	}
	if b.BuiltIn {
		return
	}
	folder := os.DirFS(filepath.Join(plan.Root(), b.Dir))
	// What cannot be read only leaves the rows less like the real ones.
	_ = doublestar.GlobWalk(folder, "**/*.sql", func(name string, _ fs.DirEntry) error {
		if sql, err := text.ReadFile(folder, name, maxSchemaBytes); err == nil {
			s.learn(string(sql))
		}
		return nil
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
}

// learn takes in the columns of each CREATE TABLE and INSERT in some text.
func (s *schema) learn(sql string) {
	for _, at := range columnList.FindAllStringSubmatchIndex(sql, -1) {
		table := strings.ToLower(sql[at[4]:at[5]]) // the second group
		afterParenthesis := sql[at[1]:]
		for _, item := range splitList(afterParenthesis) {
			parts := columnDefinition.FindStringSubmatch(item)
			if parts == nil || tableConstraint.MatchString(item) {
				continue
			}
			column, definition := parts[1], parts[2]
			if !slices.Contains(s.columns[table], column) {
				s.columns[table] = append(s.columns[table], column)
			}
			if definition != "" {
				s.definitions[table+"."+column] = definition
				s.definitions[column] = definition
			}
		}
	}
}

// listEnd matches the keyword that ends the columns of a SELECT.
var listEnd = regexp.MustCompile(`^(?i)\sFROM\b`)

// splitList splits SQL at the commas outside of parentheses and strings. It stops at the
// parenthesis that closes the list, or at FROM.
func splitList(sql string) (items []string) {
	const longestList = 64 << 10
	sql = sql[:min(len(sql), longestList)]

	var depth, start int
	inString := false
	for at := range len(sql) {
		c := sql[at]
		switch {
		case c == '\'':
			inString = !inString
		case inString:
			continue
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth > 0:
			continue
		case c == ',':
			items = append(items, strings.TrimSpace(sql[start:at]))
			start = at + 1
		case c == ')' || c <= ' ' && listEnd.MatchString(sql[at:]):
			return append(items, strings.TrimSpace(sql[start:at]))
		}
	}
	return append(items, strings.TrimSpace(sql[start:]))
}
