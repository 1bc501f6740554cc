package database

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"

	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// maxPrepared is how many statements stay prepared. Others are prepared for each run.
	maxPrepared    = 256
	maxResultBytes = 32 << 20

	errResultSize = rt.Reason("result_too_large")
)

type preparedCache struct {
	mutex sync.Mutex
	bySQL map[string]*sql.Stmt
}

// statement gives a prepared statement, or nil for one that is not worth keeping.
func (p *Pool) statement(ctx context.Context, s Statement) (*sql.Stmt, error) {
	cache := &p.prepared
	cache.mutex.Lock()
	kept, full := cache.bySQL[s.SQL], len(cache.bySQL) >= maxPrepared
	cache.mutex.Unlock()
	if kept != nil || full || len(s.Args) == 0 {
		return kept, nil
	}
	made, err := p.db.PrepareContext(ctx, s.SQL)
	if err != nil {
		return nil, err
	}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if kept = cache.bySQL[s.SQL]; kept != nil {
		return kept, made.Close()
	}
	if cache.bySQL == nil {
		cache.bySQL = map[string]*sql.Stmt{}
	}
	cache.bySQL[s.SQL] = made
	return made, nil
}

func (p *Pool) run(ctx context.Context, request Request) (Result, error) {
	if request.Transaction {
		return Result{}, p.transact(ctx, request.Statements)
	}
	s := request.Statements[0]
	prepared, err := p.statement(ctx, s)
	switch {
	case err != nil:
		return Result{}, err
	case prepared != nil && s.Returns:
		return p.collect(prepared.QueryContext(ctx, s.Args...))
	case prepared != nil:
		return changes(prepared.ExecContext(ctx, s.Args...))
	case s.Returns:
		return p.collect(p.db.QueryContext(ctx, s.SQL, s.Args...))
	}
	return changes(p.db.ExecContext(ctx, s.SQL, s.Args...))
}

func (p *Pool) transact(ctx context.Context, statements []Statement) error {
	tx, err := p.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	for _, s := range statements {
		if _, err := tx.ExecContext(ctx, s.SQL, s.Args...); err != nil {
			_ = tx.Rollback() // if this fails, the connection is dropped, which rolls back too
			return err
		}
	}
	return tx.Commit()
}

func changes(done sql.Result, err error) (result Result, _ error) {
	if err == nil {
		result.InsertID, _ = done.LastInsertId() // this driver always has both
		result.Affected, _ = done.RowsAffected()
	}
	return result, err
}

// cell reads one column as Lua has it.
type cell struct {
	name, value rt.Value
	kind        string
	bytes       *int
}

func (p *Pool) collect(rows *sql.Rows, err error) (result Result, _ error) {
	if err != nil {
		return result, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return result, err
	}
	bytes, cells := 0, make([]any, len(columns))
	for n, column := range columns {
		cells[n] = &cell{name: rt.String(column.Name()), kind: column.DatabaseTypeName(), bytes: &bytes}
	}
	for rows.Next() {
		if result.Cut = len(result.Rows) == p.host.Config.Database.MaxRows; result.Cut {
			break
		}
		if err := rows.Scan(cells...); err != nil {
			return Result{}, err
		} else if bytes > maxResultBytes {
			return Result{}, errResultSize
		}
		row := rt.NewTable(0, len(cells))
		for _, c := range cells {
			row.Set(c.(*cell).name, c.(*cell).value)
		}
		if result.Rows = append(result.Rows, row.Value()); result.First == nil {
			result.First = cells[0].(*cell).value
		}
	}
	return result, rows.Err()
}

// Scan implements sql.Scanner. A number that Lua cannot hold exactly stays a string.
func (c *cell) Scan(source any) error {
	*c.bytes += 48
	switch v := source.(type) {
	case nil:
		c.value = rt.Nil
	case int64:
		c.value = rt.Int(v)
	case uint64:
		c.value = exactNumber(strconv.FormatUint(v, 10))
	case float64:
		c.value = rt.Float(v)
	case float32: // by its shortest digits, so that 0.1 reads back as 0.1
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
		c.value = rt.Float(f)
	case bool:
		c.value = rt.Bool(v)
	case []byte:
		*c.bytes += len(v)
		switch c.kind {
		case "DECIMAL":
			c.value = exactNumber(string(v))
		case "BIT":
			c.value = exactNumber(new(big.Int).SetBytes(v).String())
		default:
			c.value = rt.String(v)
		}
	default:
		c.value = rt.String(fmt.Sprint(v))
	}
	return nil
}

func exactNumber(digits string) rt.Value {
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return rt.Int(n)
	}
	f, _ := strconv.ParseFloat(digits, 64)
	if strings.Contains(digits, ".") && math.Abs(f) < 1<<53 &&
		strconv.FormatFloat(f, 'f', -1, 64) == strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") {
		return rt.Float(f)
	}
	return rt.String(digits)
}
