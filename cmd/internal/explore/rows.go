package explore

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/internal/sqldb"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

// stocking decides which tables have a row, and how its flags stand. A joiner may need a row among the
// profiles and none among the bans to get far, so each schedule has its own.
type stocking uint64

// everything is the stocking in which every table has a row, and every flag is set.
const everything stocking = 0

// stockSteps returns the step that fills the database, for half of the seeds.
func stockSteps(seed uint64) []step {
	random := rand.New(rand.NewPCG(seed, stockStream))
	if random.IntN(2) == 0 {
		return nil
	}
	return []step{{action: stock, stocking: oneOf(random, []stocking{everything, stocking(random.Uint64())})}}
}

// choose returns a number below count for a table or column. A stocking always chooses the same for the same name.
func (s stocking) choose(name string, count int) int {
	if s == everything {
		return 0
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // it never fails
	return rand.New(rand.NewPCG(uint64(s), hash.Sum64())).IntN(count)
}

// madeUpAnswer is the row that a query got.
type madeUpAnswer struct {
	sql, table string
	row        rt.Value
}

// maxMadeUp limits the rows of one play, so that a script which reads until there are no more comes to an end.
const maxMadeUp = 64

// stock makes the database answer each later SELECT with a made-up row, if the stocking has one in its table.
func (p *play) stock(s stocking) {
	p.MakeUpRows = func(query sqldb.Statement) []rt.Value {
		if query.Verb != "SELECT" || len(p.madeUp) == maxMadeUp {
			return nil
		}
		table, row := p.schema.makeUpRow(query, s)
		if row == nil {
			return nil
		}
		p.madeUp = append(p.madeUp, madeUpAnswer{query.SQL, table, rt.ToValue(row)})
		return []rt.Value{rt.ToValue(row)}
	}
}

var (
	selectStart = regexp.MustCompile(`(?i)\bSELECT\s+(?:DISTINCT\s+)?`)
	fromTable   = regexp.MustCompile("(?i)\\bFROM\\s+(?:`?\\w+`?\\.)?`?(\\w+)")
	plainColumn = regexp.MustCompile("^(?:`?\\w+`?\\.)?`?(\\w+)`?$")
	aliased     = regexp.MustCompile("(?is)^(.+?)\\s+(?:AS\\s+)?[`'\"]?(\\w+)[`'\"]?$")
	// placeholder matches each ?, with the column that it must equal if there is one.
	placeholder = regexp.MustCompile("(?i)'[^']*'|(?:(\\w+)`?\\s*(?:=|IN\\s*\\()\\s*)?\\?")
)

// makeUpRow returns a row with the columns that a query asks for, or nil if its table is to be empty.
func (s *schema) makeUpRow(query sqldb.Statement, stocked stocking) (table string, row map[string]any) {
	start := selectStart.FindStringIndex(query.SQL)
	from := fromTable.FindStringSubmatch(query.SQL)
	if start == nil || from == nil {
		return "", nil
	}
	table = strings.ToLower(from[1])
	if stocked.choose(table, 2) != 0 {
		return "", nil
	}

	sought := soughtValues(query)
	row = map[string]any{}
	set := func(name, column string) {
		row[name] = sought[column]
		if row[name] == nil {
			row[name] = plausibleValue(column, cmp.Or(s.definitions[table+"."+column], s.definitions[column]), stocked)
		}
	}

	for _, item := range splitList(query.SQL[start[1]:]) {
		name, expression := item, item
		if parts := aliased.FindStringSubmatch(item); parts != nil {
			name, expression = parts[2], parts[1]
		}
		column := plainColumn.FindStringSubmatch(expression)
		switch {
		case strings.HasSuffix(item, "*"):
			for _, column := range s.columnsOf(table, sought) {
				set(column, column)
			}
		case column == nil:
			row[name] = 1 // most expressions are counts and sums
		case name == item:
			set(column[1], column[1])
		default:
			set(name, column[1])
		}
	}
	return table, row
}

// columnsOf returns what * stands for. Of an unknown table, only what the query looks for is sure to be there.
func (s *schema) columnsOf(table string, sought map[string]any) []string {
	if known := s.columns[table]; len(known) > 0 {
		return known
	}
	return append(slices.Collect(maps.Keys(sought)), "id")
}

// soughtValues returns the values that a query wants columns to equal.
func soughtValues(query sqldb.Statement) map[string]any {
	sought := map[string]any{}
	args := query.Args
	for _, found := range placeholder.FindAllStringSubmatch(query.SQL, -1) {
		isString := found[0][0] == '\''
		if isString || len(args) == 0 {
			continue
		}
		if found[1] != "" {
			sought[found[1]] = args[0]
		}
		args = args[1:]
	}
	return sought
}

var (
	flagType     = regexp.MustCompile(`(?i)^(BOOL|TINYINT\s*\(1\))`)
	numberType   = regexp.MustCompile(`(?i)^(\w*INT\b|INTEGER|DOUBLE|FLOAT|DECIMAL|NUMERIC|REAL|BIT)`)
	timeType     = regexp.MustCompile(`(?i)^(DATE|TIMESTAMP)`)
	enumType     = regexp.MustCompile(`(?i)^ENUM\s*\(`)
	defaultValue = regexp.MustCompile(`(?i)\bDEFAULT\s+(?:'([^']+)'|([\d.]+))`)

	flagName = regexp.MustCompile(`(?i)^(is|has)_|ed$|^active$`)
	jsonName = regexp.MustCompile(`(?i)json|data$|payload|settings|inventory`)
	textName = regexp.MustCompile(`(?i)name|identifier|license|uuid|guid|` +
		`reason|label|title|text|message|job|role|state`)
)

// plausibleValue returns a value that suits a column's definition or, without one, its name.
func plausibleValue(column, definition string, stocked stocking) any {
	isSet := stocked.choose(column, 2) == 0
	usual := ""
	if parts := defaultValue.FindStringSubmatch(definition); parts != nil {
		usual = parts[1] + parts[2]
	}
	isUnknown := definition == ""

	switch {
	case flagType.MatchString(definition):
		return isSet
	case isUnknown && flagName.MatchString(column) && !isSet:
		return 0
	case enumType.MatchString(definition):
		choices := splitList(enumType.ReplaceAllString(definition, ""))
		return strings.Trim(choices[stocked.choose(column, len(choices))], "'")
	case timeType.MatchString(definition):
		return "2025-01-01 12:00:00"
	case numberType.MatchString(definition):
		if number, _ := strconv.Atoi(usual); number != 0 || !isSet {
			return number
		}
		return 1
	case usual != "":
		return usual
	case jsonName.MatchString(column) || strings.HasPrefix(strings.ToUpper(definition), "JSON"):
		return "{}"
	case isUnknown && !textName.MatchString(column):
		return 1
	}
	return "text"
}

// tellRows returns the line of a story that shows the first row of each table.
func tellRows(answers []madeUpAnswer) string {
	const longestRow = 160
	var tables, told []string
	for _, answer := range answers {
		if slices.Contains(tables, answer.table) {
			continue
		}
		tables = append(tables, answer.table)
		row := asJSON(answer.row)
		if len(row) > longestRow {
			row = text.Truncate(row, longestRow) + "..."
		}
		told = append(told, fmt.Sprintf("%s has the row %s", answer.table, row))
	}
	return "in the database, " + strings.Join(told, " and ")
}

// scriptRows returns the lines of a test that answer the same queries with the same rows, in the same order.
// The latest script wins, so a query's answers are written in reverse. Its last answer is scripted for good, and
// each earlier answer for one use.
func scriptRows(answers []madeUpAnswer) (lines []string) {
	// SQL that is part of longer SQL would answer that too, so it comes first.
	ordered := slices.Clone(answers)
	slices.Reverse(ordered)
	slices.SortStableFunc(ordered, func(a, b madeUpAnswer) int {
		return cmp.Or(cmp.Compare(len(a.sql), len(b.sql)), cmp.Compare(a.sql, b.sql))
	})
	var lasting madeUpAnswer
	hasVaried := false
	for _, answer := range ordered {
		once := ""
		switch {
		case answer.sql != lasting.sql:
			lasting = answer
			hasVaried = false
		case hasVaried || asJSON(answer.row) != asJSON(lasting.row):
			hasVaried = true
			once = ", once = true"
		default:
			continue // The lasting answer covers this one too.
		}
		lines = append(lines, fmt.Sprintf("server.sql(%s, { rows = { %s }%s })",
			asLua(rt.String(answer.sql)), asLua(answer.row), once))
	}
	return lines
}
