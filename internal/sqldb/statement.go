package sqldb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// maxParameters limits the values of one statement.
const maxParameters = 64

// These are the reasons for which a statement is refused before it is sent.
const (
	ErrQuery          = rt.Reason("invalid_query")
	ErrParameters     = rt.Reason("invalid_parameters")
	ErrTransaction    = rt.Reason("invalid_transaction")
	errTooMany        = rt.Reason("too_many_parameters")
	errMismatch       = rt.Reason("parameter_count_mismatch")
	errUseTransaction = rt.Reason("use_transaction")
)

// Statement is SQL whose only placeholder is ?, with the values to bind.
type Statement struct {
	SQL  string
	Args []any
	// Verb is the statement's first word in upper case, or the one that follows WITH and its tables.
	Verb string
	// Returns is false for a statement that only changes rows.
	Returns bool

	// ReadOnly says that the statement is known to change nothing.
	ReadOnly bool
	// Returning says that the statement is a write with RETURNING.
	Returning bool
	// UsesSession says that the statement may read or change what the server keeps for a connection.
	UsesSession bool
}

// Bind returns a statement that runs outside a transaction. It takes a list for ?, a table of names for @name, or nil.
func (t *Template) Bind(parameters rt.Value) (Statement, error) {
	if t.needsTransaction != "" {
		const why = "%w: %s works only within one connection, and queries share none, so call MySQL.transaction"
		return Statement{}, fmt.Errorf(why, errUseTransaction, t.needsTransaction)
	}
	return t.bind(parameters, nil)
}

// Transaction gathers statements that take effect together.
type Transaction struct {
	Statements []Statement
	// Shared has the values for statements that are given none.
	Shared rt.Value

	variables map[string]bool // It has the SQL variables that the statements so far have set, in upper case.
}

// Add binds a statement, as Template.Bind does, and appends it.
func (x *Transaction) Add(t *Template, parameters rt.Value) error {
	if t.commits {
		const why = "%w: this %s may commit what comes before it, so send it as a query of its own"
		return fmt.Errorf(why, ErrTransaction, t.statement.Verb)
	}
	if rt.IsNil(parameters) && t.questionMarks+len(t.names) > 0 {
		parameters = x.Shared
	}
	statement, err := t.bind(parameters, x.variables)
	if err != nil {
		return err
	}

	x.Statements = append(x.Statements, statement)
	if x.variables == nil {
		x.variables = map[string]bool{}
	}
	maps.Copy(x.variables, t.sets)
	return nil
}

// bind returns the statement with its values. variables has the names that are SQL variables, and not placeholders.
func (t *Template) bind(parameters rt.Value, variables map[string]bool) (s Statement, err error) {
	s = t.statement
	table, isTable := rt.AsTable(parameters)
	if rt.IsNil(parameters) {
		table = rt.NewTable(0, 0)
	} else if !isTable {
		return s, fmt.Errorf("%w: a table expected, got %s", ErrParameters, rt.TypeName(parameters))
	}

	values := table.Items()
	for key := range table.Keyed() {
		if _, named := key.Text(); !named || len(values) > 0 {
			const why = "%w: give a list without holes, or only names; json.null stands for NULL"
			return s, fmt.Errorf(why, ErrParameters)
		}
	}
	if max(len(values), t.questionMarks) > maxParameters {
		return s, errTooMany
	}
	if len(values) != t.questionMarks {
		const why = "%w: the SQL has %d of ?, and %d values were given"
		return s, fmt.Errorf(why, errMismatch, t.questionMarks, len(values))
	}

	if len(t.names) > 0 {
		var named []rt.Value
		s.SQL, named, err = t.byName(table, variables)
		if err != nil {
			return s, err
		}
		// A table is a list or has names, so at most one of the two has values.
		values = slices.Concat(values, named)
	}

	s.Args = make([]any, len(values))
	for n, v := range values {
		s.Args[n], err = argument(v)
		if err != nil {
			return s, fmt.Errorf("%w: value %d %w", ErrParameters, n+1, err)
		}
	}
	return s, nil
}

// byName returns the SQL with each @name turned into ?, and the values in order. It leaves the names in variables
// as they are. Any other name must have a value, since the server would take it for NULL.
func (t *Template) byName(table *rt.Table, variables map[string]bool) (string, []rt.Value, error) {
	var sql strings.Builder
	var values []rt.Value
	from := 0
	for _, name := range t.names {
		v := table.Field(name.text)
		if rt.IsNil(v) {
			v = table.Field(name.text[1:])
		}
		isVariable := len(variables) > 0 && variables[name.upper()]
		switch {
		case isVariable && rt.IsNil(v):
			continue
		case isVariable:
			return "", nil, fmt.Errorf("%w: %.64s has a value, but the SQL sets it too", ErrParameters, name.text)
		case rt.IsNil(v):
			return "", nil, fmt.Errorf("%w: no value for %.64s; json.null stands for NULL", errMismatch, name.text)
		case len(values) == maxParameters:
			return "", nil, errTooMany
		}
		sql.WriteString(t.statement.SQL[from:name.at] + "?")
		from = name.at + len(name.text)
		values = append(values, v)
	}
	return sql.String() + t.statement.SQL[from:], values, nil
}

// argument returns a Lua value as the driver takes it.
func argument(value rt.Value) (any, error) {
	switch value.Kind() {
	case rt.IntKind:
		n, _ := value.Int()
		return n, nil
	case rt.FloatKind:
		f, _ := value.Float()
		if engine.IsFinite(float64(f)) {
			return float64(f), nil
		}
	case rt.StringKind:
		text, _ := value.Text()
		return text, nil
	case rt.BoolKind:
		truth, _ := value.Bool()
		return truth, nil
	}
	if rt.RawEqual(value, rt.Null) {
		return nil, nil
	}
	return nil, fmt.Errorf("is a %s that SQL cannot take", rt.TypeName(value))
}

// IsDataStatement reports whether the statement is a SELECT, INSERT, UPDATE, DELETE or REPLACE.
func (s Statement) IsDataStatement() bool { return dataVerbs.has(s.Verb) }
