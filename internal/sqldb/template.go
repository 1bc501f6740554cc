package sqldb

import (
	"fmt"
	"slices"
	"strings"
)

// maxSQLBytes limits the text of one statement.
const maxSQLBytes = 64 << 10

// These are the first words by which statements are told apart.
const (
	changeVerbs words = " INSERT UPDATE DELETE REPLACE "
	dataVerbs   words = changeVerbs + "SELECT "
	readVerbs   words = " SELECT SHOW DESCRIBE DESC EXPLAIN VALUES TABLE "
	// transactionVerbs begin and end transactions, which is the host's job.
	transactionVerbs words = " START BEGIN COMMIT ROLLBACK XA "
	// sessionVerbs do nothing but change the session, and may stand in a transaction.
	sessionVerbs words = " USE SAVEPOINT RELEASE PREPARE DEALLOCATE HANDLER "
	// sessionFunctions take a lock for the session, or tell of its earlier statements.
	sessionFunctions words = " GET_LOCK RELEASE_LOCK FOUND_ROWS ROW_COUNT LASTVAL "
	// sessionVariables tell of the earlier statements of a session.
	sessionVariables words = " IDENTITY LAST_INSERT_ID WARNING_COUNT ERROR_COUNT "
)

// Template is SQL that has been read once, to be bound any number of times.
//
// It knows only the usual forms of SQL, and takes the safe side for the rest: such a statement counts as a
// write, gets a connection to itself, and cannot stand in a transaction.
type Template struct {
	statement     Statement
	questionMarks int             // It counts the placeholders that are a ?.
	names         []token         // It has each @name that the SQL reads and does not set itself.
	sets          map[string]bool // It has the variables that the SQL sets, in upper case.
	// needsTransaction names a part that has no meaning in a statement that runs alone.
	needsTransaction string
	// commits says that the statement may end a transaction.
	commits bool
}

// Parse reads SQL with ? or @name placeholders.
func Parse(sql string) (*Template, error) {
	if len(sql) > maxSQLBytes {
		return nil, fmt.Errorf("%w: the limit is %d KiB of SQL", ErrQuery, maxSQLBytes>>10)
	}

	all := tokenize(sql)
	list := fromVerb(all)
	verb := list.word(0)
	switch {
	case verb == "":
		return nil, fmt.Errorf("%w: it is empty", ErrQuery)
	case transactionVerbs.has(verb):
		return nil, fmt.Errorf("%w: queries share no connection, so call MySQL.transaction", errUseTransaction)
	case verb == "LOCK" || verb == "UNLOCK":
		const why = "%w: queries share no connection, so lock rows with SELECT ... FOR UPDATE in MySQL.transaction"
		return nil, fmt.Errorf(why, errUseTransaction)
	}

	t := &Template{statement: Statement{SQL: sql, Verb: verb}, sets: map[string]bool{}}
	t.readVerb(list)
	if !holdsProgram(list) {
		t.readPlaceholders(all)
		t.readSessionUse(all)
	}
	if t.needsTransaction != "" {
		t.statement.UsesSession = true
	}
	return t, nil
}

// fromVerb returns the tokens from the verb on, which is the word that says what a statement does.
func fromVerb(list tokens) tokens {
	if list.word(0) == "SET" && list.word(1) == "STATEMENT" {
		list = list[list.find(" FOR ")+1:]
	}
	if list.word(0) == "WITH" {
		list = list[max(0, list.find(dataVerbs)):]
	}
	first := slices.IndexFunc(list, token.isIdentifier)
	if first < 0 {
		return nil
	}
	return list[first:]
}

// holdsProgram reports whether SQL defines a routine or a view, in which an @ is never a placeholder.
func holdsProgram(list tokens) bool {
	verb := list.word(0)
	if words(" CREATE ALTER DROP RENAME ").has(verb) {
		const programs words = " PROCEDURE FUNCTION TRIGGER EVENT PACKAGE VIEW "
		return programs.has(list.word(list.find(programs + "TABLE INDEX USER DATABASE ")))
	}
	return false
}

// readVerb notes what follows from the kind of statement.
func (t *Template) readVerb(list tokens) {
	s := &t.statement
	s.Returns = true
	temporary := list.word(1) == "TEMPORARY" || list.word(2) == "REPLACE" && list.word(3) == "TEMPORARY"
	switch {
	case changeVerbs.has(s.Verb):
		s.Returning = list.find(" RETURNING ") >= 0
		s.Returns = s.Returning
	case s.Verb == "SHOW" && words(" WARNINGS ERRORS COUNT ").has(list.word(1)):
		t.needsTransaction = "SHOW " + list.word(1)
	case readVerbs.has(s.Verb):
		s.ReadOnly = list.find(" INTO UPDATE ") < 0
	case s.Verb == "SET":
		t.readSet(list)
	case sessionVerbs.has(s.Verb):
		t.needsTransaction = s.Verb
	case temporary && list.word(list.find(" TABLE SEQUENCE ")) == "TABLE":
		t.needsTransaction = "a temporary table"
	case s.Verb == "CALL" || s.Verb == "DO" || s.Verb == "LOAD" && list.word(1) == "DATA":
		s.UsesSession = true
	default:
		s.UsesSession = true
		t.commits = true
	}
}

// readSet notes what a SET statement needs.
func (t *Template) readSet(list tokens) {
	t.statement.UsesSession = true
	second := list.word(1)
	t.commits = words(" PASSWORD DEFAULT ").has(second) || slices.ContainsFunc(list, isAutocommit)

	// Some forms reach beyond the session, and a connection speaks UTF-8 as it is.
	lasts := words(" GLOBAL PERSIST PASSWORD DEFAULT ").has(second) || strings.HasPrefix(second, "@@GLOBAL.")
	namesUTF8 := second == "NAMES" && strings.HasPrefix(strings.Trim(list.word(2), `'"`), "UTF8")
	setsSeveral := list.find(" , ") >= 0
	if !lasts && !namesUTF8 || setsSeveral {
		t.needsTransaction = "SET"
	}
}

// isAutocommit reports whether a token names the server's variable autocommit.
func isAutocommit(part token) bool {
	return strings.HasSuffix(strings.Trim(part.upper(), "`"), "AUTOCOMMIT") && !part.isName()
}

// readPlaceholders counts the ?, and tells each @name that needs a value from SQL's own variables.
func (t *Template) readPlaceholders(list tokens) {
	isSet := t.statement.Verb == "SET"
	// With := a statement sets a variable for itself. What SET and INTO set, only later statements can read.
	own := map[string]bool{}
	inInto := false
	for n, part := range list {
		before := list.word(n - 1)
		after := list.word(n + 1)
		inInto = before == "INTO" || inInto && (part.text == "," || before == ",")
		startsItem := part.depth == 0 && (before == "SET" || before == ",")
		switch {
		case part.text == "?":
			t.questionMarks++
		case !part.isName() || isHost(list, n):
			// It is neither a placeholder nor a variable.
		case inInto || isSet && startsItem:
			t.sets[part.upper()] = true
		case after == ":=":
			t.sets[part.upper()] = true
			own[part.upper()] = true
		default:
			t.names = append(t.names, part)
		}
	}

	t.names = slices.DeleteFunc(t.names, func(name token) bool { return own[name.upper()] })
	if len(t.sets) > 0 {
		t.statement.UsesSession = true
	}
}

// isHost reports whether the nth token is the second half of user@host, in a statement about accounts.
func isHost(list tokens, n int) bool {
	if n == 0 || !words(" CREATE ALTER DROP RENAME GRANT REVOKE SHOW ").has(list.word(0)) {
		return false
	}
	user := list[n-1]
	return user.at+len(user.text) == list[n].at && (user.isIdentifier() || user.text[0] == '\'')
}

// readSessionUse finds the calls and variables that may write, or may read or change the session.
func (t *Template) readSessionUse(list tokens) {
	s := &t.statement
	if list.word(0) == "SET" {
		s.UsesSession = true
	}
	for n, part := range list {
		word := part.upper()
		isCall := part.isIdentifier() && list.word(n+1) == "("
		switch {
		case word == "@": // It starts a quoted variable, such as @`total`.
			s.UsesSession = true
		case strings.HasPrefix(word, "@@") && sessionVariables.has(word[strings.LastIndexAny(word, "@.")+1:]):
			t.needsTransaction = part.text
		case word == "VALUE" && list.word(n-1) == "PREVIOUS":
			t.needsTransaction = "PREVIOUS VALUE"
		case word == "VALUE" && list.word(n-1) == "NEXT", isCall && word == "NEXTVAL":
			s.ReadOnly = false
		case !isCall || namesTable(list, n):
			// The cases below are about calls.
		case word == "LAST_INSERT_ID" && list.word(n+2) != ")": // With an argument it only sets the answer's id.
		case word == "LAST_INSERT_ID" || sessionFunctions.has(word):
			t.needsTransaction = word + "()"
		case list.word(n-1) == "." || !pureFunctions.has(word) && !beforeParenthesis.has(word):
			s.ReadOnly = false
			s.UsesSession = true
		}
	}
}

// namesTable reports whether the nth token is a table before its list of columns, as in INSERT INTO t (a).
func namesTable(list tokens, n int) bool {
	if list.word(n-1) == "." {
		n -= 2 // The name of the database comes first.
	}
	return words(" INTO INSERT REPLACE IGNORE WITH RECURSIVE ").has(list.word(n - 1))
}
