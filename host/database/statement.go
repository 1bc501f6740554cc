package database

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxSQLBytes   = 64 << 10
	maxParameters = 64
)

// Why a statement is refused before it is sent.
const (
	ErrQuery       = rt.Reason("invalid_query")
	ErrParameters  = rt.Reason("invalid_parameters")
	errTooMany     = rt.Reason("too_many_parameters")
	errMismatch    = rt.Reason("parameter_count_mismatch")
	errOwnTransact = rt.Reason("use_transaction")
)

// Statement is SQL whose only placeholder is ?, with the values to bind.
type Statement struct {
	SQL  string
	Args []any
	// Verb is its first word, in upper case.
	Verb string
	// Returns is false for one that only changes rows.
	Returns bool
}

// tokens finds, past strings, quoted names and comments, the placeholders and words of SQL.
var tokens = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|/\*.*?\*/|(?:#|--[ \t\r])[^\n]*|--\n|\?|@@?[\w.$]+|\w+`)

// Template is SQL that has been read once, to be bound any number of times.
type Template struct {
	sql, verb string
	returns   bool
	marks     int
	names     [][]int // where each @name stands
}

// Parse reads SQL with ? or @name placeholders.
func Parse(sql string) (*Template, error) {
	if len(sql) > maxSQLBytes {
		return nil, fmt.Errorf("%w: the limit is %d KiB of SQL", ErrQuery, maxSQLBytes>>10)
	}
	t := &Template{sql: sql}
	for _, at := range tokens.FindAllStringIndex(sql, -1) {
		switch token := sql[at[0]:at[1]]; {
		case token == "?":
			t.marks++
		case token[0] == '@' && token[1] != '@':
			t.names = append(t.names, at)
		case strings.ContainsAny(token[:1], "'\"`/#-@"):
		case t.verb == "":
			t.verb = strings.ToUpper(token)
			t.returns = !slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "REPLACE"}, t.verb)
		case strings.EqualFold(token, "RETURNING"):
			t.returns = true
		}
	}
	switch t.verb {
	case "":
		return nil, fmt.Errorf("%w: it is empty", ErrQuery)
	case "START", "BEGIN", "COMMIT", "ROLLBACK":
		return nil, fmt.Errorf("%w: each query may have another connection, so call MySQL.transaction", errOwnTransact)
	}
	return t, nil
}

// Bind takes a list for ?, a table of names for @name, or nil. Without names, @name is SQL's own variable.
func (t *Template) Bind(parameters rt.Value) (s Statement, err error) {
	s = Statement{SQL: t.sql, Verb: t.verb, Returns: t.returns}
	table, isTable := rt.AsTable(parameters)
	if rt.IsNil(parameters) {
		table = rt.NewTable(0, 0)
	} else if !isTable {
		return s, fmt.Errorf("%w: a table expected, got %s", ErrParameters, rt.TypeName(parameters))
	}
	values, named := table.Items(), false
	for key := range table.Keyed() {
		if _, named = key.(rt.String); !named || len(values) > 0 {
			return s, fmt.Errorf("%w: give a list without holes, or only names; json.null stands for NULL", ErrParameters)
		}
	}
	switch {
	case max(len(values), t.marks) > maxParameters || named && len(t.names) > maxParameters:
		return s, errTooMany
	case len(values) != t.marks:
		return s, fmt.Errorf("%w: the SQL has %d of ?, and %d values were given", errMismatch, t.marks, len(values))
	case named:
		if s.SQL, values, err = t.byName(table); err != nil {
			return s, err
		}
	}
	s.Args = make([]any, len(values))
	for n, v := range values {
		if s.Args[n], err = argument(v); err != nil {
			return s, fmt.Errorf("%w: value %d %w", ErrParameters, n+1, err)
		}
	}
	return s, nil
}

func (t *Template) byName(table *rt.Table) (string, []rt.Value, error) {
	var sql strings.Builder
	var values []rt.Value
	from := 0
	for _, at := range t.names {
		name := t.sql[at[0]:at[1]]
		v := table.Field(name)
		if rt.IsNil(v) {
			v = table.Field(name[1:])
		}
		if rt.IsNil(v) {
			return "", nil, fmt.Errorf("%w: no value for %.64s; json.null stands for NULL", errMismatch, name)
		}
		sql.WriteString(t.sql[from:at[0]] + "?")
		from, values = at[1], append(values, v)
	}
	return sql.String() + t.sql[from:], values, nil
}

func argument(value rt.Value) (any, error) {
	switch v := value.(type) {
	case rt.Int:
		return int64(v), nil
	case rt.Float:
		if host.IsFinite(float64(v)) {
			return float64(v), nil
		}
	case rt.String:
		return string(v), nil
	case rt.Bool:
		return bool(v), nil
	}
	if value == rt.Null {
		return nil, nil
	}
	return nil, fmt.Errorf("is a %s that SQL cannot take", rt.TypeName(value))
}
