package stdlib

import (
	"cmp"
	"fmt"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	useDatabase   = "database.access"
	maxStatements = 64
	maxTemplates  = 256
	// longestWait only guards against a Backend that never answers. The time limit of a query is the
	// Backend's to keep, since it alone knows whether a write has taken effect.
	longestWait = 24 * time.Hour
)

// query is one of the calls of MySQL.
type query struct {
	names []string
	// shape gives what the script gets.
	shape       func(s sqldb.Statement, r sqldb.Result) rt.Value
	want        sqldb.Want
	transaction bool
}

var queries = []query{
	{names: []string{"query", "prepare"}, shape: func(s sqldb.Statement, r sqldb.Result) rt.Value {
		if !s.Returns {
			return rt.ToValue(map[string]rt.Value{"affectedRows": rt.Int(r.Affected), "insertId": insertID(s, r)})
		}
		return rt.NewList(r.Rows).Value()
	}},
	{
		names: []string{"single"}, want: sqldb.FirstRow,
		shape: func(_ sqldb.Statement, r sqldb.Result) rt.Value { return nth(r.Rows, 0) },
	},
	{
		names: []string{"scalar"}, want: sqldb.FirstRow,
		shape: func(_ sqldb.Statement, r sqldb.Result) rt.Value { return r.First },
	},
	{names: []string{"insert"}, want: sqldb.Changes, shape: insertID},
	{
		names: []string{"update", "rawExecute"}, want: sqldb.Changes,
		shape: func(_ sqldb.Statement, r sqldb.Result) rt.Value { return rt.Int(r.Affected) },
	},
	{
		names: []string{"transaction"}, want: sqldb.Changes, transaction: true,
		shape: func(sqldb.Statement, sqldb.Result) rt.Value { return rt.Bool(true) },
	},
}

func insertID(_ sqldb.Statement, r sqldb.Result) rt.Value {
	return rt.FirstOf(r.InsertID, rt.Int(0))
}

func defineDatabase(a API) {
	for _, q := range queries {
		name := "MySQL." + q.names[0]
		a.defineCallable(q.call, name)
		a.Define(q.await, name+".await")
		a.notePermission(useDatabase, name, name+".await")
		for _, other := range q.names[1:] {
			a.alias("MySQL."+other, name)
		}
	}
	g := a.Needing(useDatabase)
	g.Define(whenDatabaseReady, "MySQL.ready")
	g.Define(func(i *engine.Instance) error {
		if backend := backendOf(i); backend != nil {
			return backend.State()
		}
		return sqldb.ErrUnavailable
	}, "MySQL.isReady")
	a.alias("Open77.database", "MySQL")
}

func backendOf(i *engine.Instance) sqldb.Backend {
	return sqldb.BackendOf(i.Host)
}

func whenDatabaseReady(t *rt.Thread, i *engine.Instance, fn rt.Value) error {
	if _, isFunction := fn.Function(); !isFunction {
		return fmt.Errorf("%w: a function expected, got %s", engine.ErrArgument, rt.TypeName(fn))
	}
	if backendOf(i) == nil {
		return sqldb.ErrUnavailable
	}
	i.CheckTaskQuota(t)
	task := i.NewTask(engine.Origin{Kind: "thread"}, fn)
	i.Effect(func() {
		forget := backendOf(i).WhenReady(task.Start)
		task.Done = func([]rt.Value, error) { forget() }
	})
	return nil
}

// templates are the SQL that a resource has used, read once.
type templates map[string]*sqldb.Template

func templateOf(t *rt.Thread, sql rt.Value) (*sqldb.Template, error) {
	text, ok := sql.Text()
	if !ok {
		return nil, fmt.Errorf("%w: a string expected, got %s", sqldb.ErrQuery, rt.TypeName(sql))
	}
	t.Charge(1000)
	known := engine.Local[templates](engine.InstanceOf(t))
	if template := (*known)[text]; template != nil {
		return template, nil
	}
	t.Charge(16 * len(text))
	template, err := sqldb.Parse(text)
	if err == nil && len(*known) < maxTemplates {
		put(known, text, template)
	}
	return template, err
}

// statementOf gives the one statement of a query.
func statementOf(t *rt.Thread, sql, parameters rt.Value) ([]sqldb.Statement, error) {
	template, err := templateOf(t, sql)
	if err != nil {
		return nil, err
	}
	statement, err := template.Bind(parameters)
	return []sqldb.Statement{statement}, err
}

// transactionOf takes a list of SQL strings, {query =, values =} and {sql, values}, and the values for
// those that have none.
func transactionOf(t *rt.Thread, given, shared rt.Value) ([]sqldb.Statement, error) {
	list, ok := rt.AsTable(given)
	if !ok || list.Len() == 0 || list.Len() > maxStatements {
		return nil, fmt.Errorf("%w: give a list of 1 to %d statements", sqldb.ErrTransaction, maxStatements)
	}
	for key := range list.Keyed() {
		const why = "%w: the list of statements has a hole, or a key that is a %s"
		return nil, fmt.Errorf(why, sqldb.ErrTransaction, rt.TypeName(key))
	}
	transaction := sqldb.Transaction{Shared: shared}
	for n, item := range list.Items() {
		sql, values := partsOf(item)
		template, err := templateOf(t, sql)
		if err == nil {
			err = transaction.Add(template, values)
		}
		if err != nil {
			return nil, fmt.Errorf("%w, in statement %d", err, n+1)
		}
	}
	return transaction.Statements, nil
}

// partsOf splits an item of a transaction's list.
func partsOf(item rt.Value) (sql, values rt.Value) {
	table, isTable := rt.AsTable(item)
	switch {
	case !isTable:
		return item, rt.Nil
	case table.Len() > 0:
		return table.Items()[0], nth(table.Items(), 1)
	case rt.IsNil(table.Field("values")):
		return table.Field("query"), table.Field("parameters")
	}
	return table.Field("query"), table.Field("values")
}

// read gives the request that a call makes, or why it cannot be sent.
func (q query) read(t *rt.Thread, first, parameters rt.Value) (request sqldb.Request, err error) {
	i := engine.InstanceOf(t)
	if err := i.Require(t.Site(), useDatabase); err != nil {
		return request, err
	}
	request = sqldb.Request{Transaction: q.transaction, Want: q.want, Resource: i.Name(), Site: t.Site()}
	if q.transaction {
		request.Statements, err = transactionOf(t, first, parameters)
	} else {
		request.Statements, err = statementOf(t, first, parameters)
	}
	if backendOf(i) == nil {
		err = cmp.Or(err, fmt.Errorf("%w: database.url is not set", sqldb.ErrUnavailable))
	}
	return request, err
}

// begin sends a request, as an Effect. If it is refused instead, the promise is rejected too.
// With warn, a read that fails is logged.
func (q query) begin(t *rt.Thread, first, parameters rt.Value, warn bool) (answer *promise, refusal error) {
	i := engine.InstanceOf(t)
	request, refusal := q.read(t, first, parameters)
	answer = newPending(i, longestWait, sqldb.ErrTimeout, func() {})
	if refusal != nil {
		answer.finish(nil, reasonOf(noteCause(t, refusal)))
		return answer, refusal
	}
	i.Effect(func() {
		backendOf(i).Run(request, func(result sqldb.Result, err error) {
			// Few callbacks look at their second argument. A write that fails is logged by the Backend.
			if err != nil && warn && !request.Writes() {
				i.WarnOnce(fmt.Sprint(request.Site, err), "%s: the query failed: %s", request.Site, err)
			}
			answer.finish([]rt.Value{q.shape(request.Statements[0], result)}, err)
		})
	})
	return answer, nil
}

// results gives what the script gets for a request that was sent. A rollback is false, and other failures nil.
func (q query) results(values []rt.Value) []rt.Value {
	if q.transaction && len(values) > 1 {
		return []rt.Value{rt.Bool(false), values[1]}
	}
	return values
}

func (q query) await(t *rt.Thread) int {
	t.CheckSuspend()
	answer, refusal := q.begin(t, t.Arg(1), t.Arg(2), false)
	values := answer.await(t)
	if refusal != nil || answer.state != resolved && !q.transaction {
		t.Raise("%s", values[1])
	}
	return t.Return(q.results(values)...)
}

// call is the form with a callback, which may stand in place of the parameters.
func (q query) call(t *rt.Thread) int {
	parameters, callback := t.Arg(3), t.Arg(4)
	if _, early := parameters.Function(); early {
		parameters, callback = rt.Nil, parameters
	} else if !rt.IsNil(callback) {
		t.FunctionArg(4)
	}
	engine.InstanceOf(t).CheckTaskQuota(t)
	answer, refusal := q.begin(t, t.Arg(2), parameters, true)
	answer.then(t, func(t *rt.Thread, values []rt.Value) {
		if refusal == nil {
			values = q.results(values)
		}
		if !rt.IsNil(callback) {
			t.Apply(callback, values...)
		}
	}, callback)
	return outcome(t, refusal)
}
