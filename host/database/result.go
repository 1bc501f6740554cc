package database

import (
	"database/sql"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// maxResultBytes limits the memory of one result, in which each cell counts as cellBytes plus its text.
	maxResultBytes = 32 << 20
	cellBytes      = 48

	// maxExactFloat is the number from which a float cannot hold every integer.
	maxExactFloat = 1 << 53
)

// changes returns the result of a statement that was run without reading rows.
func changes(statement sqldb.Statement, done sql.Result) sqldb.Result {
	// This driver always has both numbers.
	id, _ := done.LastInsertId()
	affected, _ := done.RowsAffected()

	// The server sends the id without a sign, so only a negative one that the script gave is truly negative.
	if id >= 0 || slices.Contains(statement.Args, any(id)) {
		return sqldb.Result{InsertID: rt.Int(id), Affected: affected}
	}
	return sqldb.Result{InsertID: rt.String(strconv.FormatUint(uint64(id), 10)), Affected: affected}
}

// collect reads the first set of rows, and counts them in Affected. It reads on to the end of the answer,
// since a procedure may fail after it has sent rows.
func collect(rows *sql.Rows, want sqldb.Want, maxRows int) (sqldb.Result, error) {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return sqldb.Result{}, err
	}

	var result sqldb.Result
	bytes := 0
	names := make([]rt.Value, len(columns))
	values := make([]rt.Value, len(columns))
	cells := make([]any, len(columns))
	for n, column := range columns {
		names[n] = rt.Key(column.Name())
		cells[n] = &cell{value: &values[n], kind: column.DatabaseTypeName(), bytes: &bytes}
	}

	newRow := rowMaker(names)
	for rows.Next() {
		result.Affected++
		if want != sqldb.AllRows && len(result.Rows) > 0 {
			continue
		}
		if len(result.Rows) == maxRows {
			return sqldb.Result{}, sqldb.TooManyRows(maxRows)
		}
		if err := rows.Scan(cells...); err != nil {
			return sqldb.Result{}, err
		}
		if bytes > maxResultBytes {
			const why = "%w: it is over %d MiB, so read it in parts"
			return sqldb.Result{}, fmt.Errorf(why, sqldb.ErrResultSize, maxResultBytes>>20)
		}
		if len(result.Rows) == 0 {
			result.First = values[0]
		}
		result.Rows = append(result.Rows, newRow(values).Value())
	}

	for rows.NextResultSet() {
		continue
	}
	return result, rows.Err()
}

// rowMaker returns a function that makes the table of a row. The rows share their keys, unless two
// columns have the same name. The value is then that of the last such column.
func rowMaker(names []rt.Value) func(values []rt.Value) *rt.Table {
	if shape, distinct := rt.NewShape(names); distinct {
		return shape.NewTable
	}
	return func(values []rt.Value) *rt.Table {
		row := rt.NewTable(0, len(names))
		for n, name := range names {
			row.Set(name, values[n])
		}
		return row
	}
}

// returnedID returns the id in the first row of INSERT ... RETURNING: its column "id", or else its first.
func returnedID(result sqldb.Result) rt.Value {
	if len(result.Rows) == 0 {
		return rt.Nil
	}
	row, _ := rt.AsTable(result.Rows[0])
	if id := row.Field("id"); !rt.IsNil(id) {
		return id
	}
	return result.First
}

// cell converts the values of one column to Lua values.
type cell struct {
	value *rt.Value // Scan puts each value here.
	kind  string    // It is the type of the column, such as "DECIMAL".
	bytes *int      // Scan adds the size of each value to this total.
}

// Scan implements sql.Scanner. A number that Lua cannot hold exactly stays a string.
func (c *cell) Scan(source any) error {
	*c.bytes += cellBytes
	switch v := source.(type) {
	case nil:
		*c.value = rt.Nil
	case int64:
		*c.value = rt.Int(v)
	case uint64:
		*c.value = exactNumber(strconv.FormatUint(v, 10))
	case float64:
		*c.value = rt.Float(v)
	case float32:
		// Going through its shortest digits makes 0.1 read back as 0.1.
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
		*c.value = rt.Float(f)
	case bool:
		*c.value = rt.Bool(v)
	case []byte:
		*c.bytes += len(v)
		switch c.kind {
		case "DECIMAL":
			*c.value = exactNumber(string(v))
		case "BIT":
			*c.value = exactNumber(new(big.Int).SetBytes(v).String())
		default:
			*c.value = rt.String(v)
		}
	default:
		*c.value = rt.String(fmt.Sprint(v))
	}
	return nil
}

// exactNumber returns digits as an integer or a float if that loses nothing, and otherwise as a string.
func exactNumber(digits string) rt.Value {
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return rt.Int(n)
	}
	if !strings.Contains(digits, ".") {
		return rt.String(digits)
	}

	f, _ := strconv.ParseFloat(digits, 64)
	significant := strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	if math.Abs(f) < maxExactFloat && strconv.FormatFloat(f, 'f', -1, 64) == significant {
		return rt.Float(f)
	}
	return rt.String(digits)
}
